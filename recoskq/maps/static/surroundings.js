// The parts of the page around the plan: its title bar, the welcome, the footer and the map's own button.

import { step } from "./chips.js";
import { button, byId, element, fill } from "./dom.js";
import { icon } from "./icons.js";
import { LOCALE, t } from "./language.js";
import { copyLink } from "./link.js";
import { addQuery } from "./plan.js";
import { dayText } from "./words.js";

function coverageText({ area, places, date }) {
  const day = date && t("data from {date}", { date: dayText(date, { dateStyle: "long" }) });
  return [area, t("{count} places", { count: places.toLocaleString(LOCALE) }), day].filter(Boolean).join(" · ");
}

export function showSurroundings(page) {
  const { info } = page;
  const sharing = element("span", { "aria-live": "polite" }, t("Copy link"));
  const share = async () => {
    page.people.commit();
    if (!(await copyLink(t("Copy this link:")))) return;
    sharing.textContent = t("Link copied");
    setTimeout(() => (sharing.textContent = t("Copy link")), 2000);
  };
  fill(
    byId("bar"),
    button({ id: "restart", class: "quiet", "data-once": true, click: () => page.restart() }, t("Start over")),
    button({ id: "share", class: "quiet", click: share }, icon("link"), sharing),
  );
  const examples = info.examples.map((keyword) =>
    step(keyword, () => page.change((plan) => addQuery(plan, 0, { keywords: [{ keyword }] }))),
  );
  fill(
    byId("welcome"),
    element("h2", {}, t("Say what you wish for, and get a walk that covers it.")),
    element("p", { class: "coverage" }, coverageText(info)),
    element("div", { id: "examples", class: "steps" }, examples),
  );
  fill(byId("about"), `${coverageText(info)} · `, element("a", { href: "openapi.json" }, "API"));
  byId("map").setAttribute("aria-label", t("Map. Arrow keys move it, and Enter offers its centre as your position."));
  offerLargerMap(page.viewer.map);
}

/** On a phone, the map can take most of the screen while one walks. */
function offerLargerMap(map) {
  const click = ({ currentTarget }) => {
    currentTarget.setAttribute("aria-pressed", String(document.body.classList.toggle("walking")));
    map.leaflet.invalidateSize();
    map.frame();
    document.querySelector(".stops")?.scrollIntoView();
  };
  const attributes = { class: "quiet square enlarge", "aria-label": t("Larger map"), "aria-pressed": "false", click };
  const control = Object.assign(L.control({ position: "topright" }), {
    onAdd: () => button(attributes, icon("enlarge")),
  });
  L.DomEvent.disableClickPropagation(control.addTo(map.leaflet).getContainer());
}
