// Starts the page.

import { get } from "./api.js";
import { ignoreSecondClicks, step } from "./chips.js";
import { byId } from "./dom.js";
import { LANGUAGE, t } from "./language.js";
import { isLinkNew } from "./link.js";
import { failureText, note, tell } from "./messages.js";
import { offerPicking } from "./picking.js";
import { Planner } from "./planner.js";
import { followView, offerTiles } from "./scenery.js";
import { showSurroundings } from "./surroundings.js";

const info = await get("info", { language: LANGUAGE }).catch((error) => {
  tell(
    note(
      failureText(error),
      step(t("Try again"), () => location.reload()),
    ),
  );
  throw error;
});

const page = new Planner(info);
const { map } = page.viewer;

showSurroundings(page);
page.showForms();
map.fit(L.latLngBounds(info.extent.map((corner) => (info.planar ? map.toLatLng(corner) : corner))));
if (info.tiles) offerTiles(map, byId("tiles"), info.tiles);
offerPicking(page, map);
ignoreSecondClicks();
addEventListener("popstate", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (isLinkNew()) page.openLink();
});
document.addEventListener("visibilitychange", () => document.hidden || page.checkForChanges());

// A link's answer moves the view, and the backdrop of the first one would only delay it. A slow one is not awaited.
await Promise.race([page.openLink(), new Promise((resolve) => setTimeout(resolve, 500))]);
followView(map);
