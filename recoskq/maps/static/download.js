// Buttons that save a group's files. These came with the answer, so they hold just what the screen shows.

import { button, element } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";

const FILES = {
  ics: { label: t("Add to calendar"), picture: "calendar", type: "text/calendar" },
  gpx: { label: t("Download GPX"), picture: "download", type: "application/gpx+xml" },
  geojson: { label: t("Download GeoJSON"), picture: "download", type: "application/geo+json" },
};

export function downloadButtons(files, side) {
  return Object.entries(files).map(([format, content]) => {
    const { label, picture, type } = FILES[format];
    const click = () => {
      const href = URL.createObjectURL(
        new Blob([typeof content === "string" ? content : JSON.stringify(content)], { type }),
      );
      element("a", { href, download: `route.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    return button({ class: "quiet", "data-key": `${format} ${side}`, click }, icon(picture), label);
  });
}
