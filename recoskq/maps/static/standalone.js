// Shows the one answer that the document holds.

import { t } from "./language.js";
import { peopleOf } from "./stops.js";
import { Viewer } from "./viewer.js";

const { answer, planar, backdrop } = JSON.parse(document.getElementById("data").textContent);
const viewer = new Viewer({ planar, credit: answer.credit, centre: answer.origins[0] });

document.getElementById("map").setAttribute("aria-label", t("Map"));
viewer.show([{ answer, shown: 0 }]);
viewer.map.showPeople(peopleOf(answer));
if (backdrop) viewer.map.backdrop.show(backdrop);

// A notebook may lay out its frame only after this has run.
new ResizeObserver(() => {
  viewer.map.leaflet.invalidateSize();
  viewer.map.frame();
}).observe(document.getElementById("map"));
