// Keeps the map's backdrop in step with its view and with changes to the places, and offers background tiles.

import { get } from "./api.js";
import { t } from "./language.js";
import { creditMarkup } from "./map.js";

// In milliseconds. A request that hangs would hold up the later ones.
const BACKDROP_PATIENCE = 15_000;

export function followView({ leaflet, backdrop }) {
  let [loaded, isLoading, isAskedAgain] = [null, false, false];

  async function load(signal) {
    const [view, zoom] = [leaflet.getBounds(), leaflet.getZoom()];
    // A wide view is thinned, so coming closer can show more.
    const isCovered = loaded?.box.contains(view) && zoom < loaded.zoom + 1;
    if (isCovered && (await get("health", {}, signal)).version === loaded.version) return;
    const box = view.pad(0.4);
    const edges = { south: box.getSouth(), west: box.getWest(), north: box.getNorth(), east: box.getEast() };
    const found = await get("backdrop", edges, signal);
    loaded = { box, zoom, version: found.version };
    return found;
  }

  async function refresh() {
    isAskedAgain = true;
    if (isLoading) return;
    isLoading = true;
    while (isAskedAgain) {
      // One answer moves the pins and the view several times before the next frame.
      await new Promise(requestAnimationFrame);
      isAskedAgain = false;
      // After a failure the old backdrop stays, and the next move tries again.
      const found = await load(AbortSignal.timeout(BACKDROP_PATIENCE)).catch(() => null);
      if (found) backdrop.show(found);
    }
    isLoading = false;
  }

  // The places may have changed whenever there is a new answer, or the visitor comes back to the page.
  leaflet.on("moveend pins", refresh);
  document.addEventListener("visibilitychange", refresh);
  refresh();
}

/** Tiles tell their server where the visitor looks, so neither a link nor the operator can turn them on. */
export function offerTiles({ leaflet }, label, { url, credit }) {
  const layer = L.tileLayer(url, { attribution: creditMarkup(credit), maxNativeZoom: 19, maxZoom: 20 });
  const [box, host] = [label.querySelector("input"), url.split("/")[2].replace("{s}.", "")];
  label.querySelector("span").textContent = t("Background map from {host}", { host });
  label.hidden = box.checked = false;
  box.addEventListener("change", () => (box.checked ? layer.addTo(leaflet) : layer.remove()));
  // The data's own streets stay until there is a tile to replace them.
  layer.on("tileload remove", () => leaflet.getContainer().classList.toggle("tiled", box.checked));
}
