// Keeps the map's backdrop in step with its view, and offers background tiles.

import { get, latestOnly } from "./api.js";
import { creditMarkup } from "./map.js";

export function followView({ leaflet, backdrop }) {
  let loaded = null;
  const load = latestOnly(async (signal) => {
    const [view, zoom] = [leaflet.getBounds(), leaflet.getZoom()];
    // A wide view is thinned, so coming closer can show more.
    if (loaded?.box.contains(view) && zoom < loaded.zoom + 1) return;
    const box = view.pad(0.4);
    const edges = { south: box.getSouth(), west: box.getWest(), north: box.getNorth(), east: box.getEast() };
    backdrop.show(await get("backdrop", edges, signal));
    loaded = { box, zoom };
  });
  leaflet.on("moveend", () => load());
  load();
}

/** Tiles tell their server where the visitor looks, so neither a link nor the operator can turn them on. */
export function offerTiles({ leaflet }, label, { url, credit }) {
  const layer = L.tileLayer(url, { attribution: creditMarkup(credit), maxNativeZoom: 19, maxZoom: 20 });
  const box = label.querySelector("input");
  label.querySelector("span").textContent = `Background map from ${url.split("/")[2].replace("{s}.", "")}`;
  label.hidden = box.checked = false;
  box.addEventListener("change", () => (box.checked ? layer.addTo(leaflet) : layer.remove()));
  // The data's own streets stay until there is a tile to replace them.
  layer.on("tileload remove", () => leaflet.getContainer().classList.toggle("tiled", box.checked));
}
