// Shows the one answer that the document holds.

import { positionOf } from "./stops.js";
import { Viewer } from "./viewer.js";

const { answer, planar, backdrop } = JSON.parse(document.getElementById("data").textContent);
const viewer = new Viewer({ planar, credit: answer.credit, centre: answer.origins[0] });

viewer.show([{ answer, shown: 0 }]);
viewer.map.showPeople(answer.people.length ? answer.people.map(({ position }) => positionOf(position)) : answer.origins);
if (backdrop) viewer.map.backdrop.show(backdrop);

// A notebook may lay out its frame only after this has run.
new ResizeObserver(() => {
  viewer.map.leaflet.invalidateSize();
  viewer.map.frame();
}).observe(document.getElementById("map"));
