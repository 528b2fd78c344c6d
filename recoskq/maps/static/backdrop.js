// Draws the data's own scenery, streets and places beneath an answer, so that the map needs no tiles.

import { Captions } from "./captions.js";

// Later layers lie on top. A colour is a variable of backdrop.css. Lines have a width in pixels at zoom 17.
const BACKDROP_LAYERS = [
  { kind: "park" },
  { kind: "wood" },
  { kind: "sand" },
  { kind: "water" },
  { kind: "stream", colour: "water", width: 3 },
  { kind: "river", colour: "water", width: 12 },
  { kind: "pier", colour: "land" },
  { kind: "building", edge: "wall" },
  { kind: "rail", width: 1.3 },
  { kind: "path", width: 1 },
  { kind: "lane", width: 3 },
  { kind: "road", colour: "kerb", width: 8.5 },
  { kind: "main", colour: "main-kerb", width: 11.5 },
  { kind: "road", width: 6.5 },
  { kind: "main", width: 9.5 },
];

export class Backdrop {
  constructor(leaflet, toLatLng, planar) {
    Object.assign(this, { leaflet, toLatLng, planar, drawn: [], dots: [] });
    leaflet.createPane("backdrop").style.zIndex = 250;
    this.renderer = L.canvas({ pane: "backdrop", padding: 0.5 });
    this.layers = L.layerGroup().addTo(leaflet);
    this.captions = new Captions(leaflet, planar);
    leaflet.on("zoomend", () => this.paint());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  /** Takes what `api/backdrop` gives. */
  show({ shapes, streets, places, names, landmarks, towns }) {
    const common = { pane: "backdrop", renderer: this.renderer, interactive: false, smoothFactor: 0.5 };
    const lines = [...shapes, ...streets].map((line) => ({ ...line, points: line.points.map(this.toLatLng) }));
    this.drawn = BACKDROP_LAYERS.flatMap((layer) => {
      const points = lines.filter((line) => line.kind === layer.kind).map((line) => line.points);
      if (!points.length) return [];
      // Under this rule overlapping areas stay filled, and only a ring that runs the other way is a hole.
      const path = layer.width ? L.polyline(points, common) : L.polygon(points, { ...common, fillRule: "nonzero" });
      return [{ ...layer, path }];
    });
    this.hasStreets = streets.length > 0;
    this.dots = places.map((position) => L.circleMarker(this.toLatLng(position), { ...common, stroke: false }));
    this.layers.clearLayers();
    this.paint();
    for (const path of [...this.drawn.map((layer) => layer.path), ...this.dots]) this.layers.addLayer(path);

    const placed = (spots) => spots.map((spot) => ({ ...spot, point: this.toLatLng(spot.position) }));
    const spots = { towns: placed(towns), landmarks: placed(landmarks), names: placed(names) };
    this.captions.show({ ...spots, lines, hasStreets: this.hasStreets });
  }

  /** Keeps the names clear of pins of this width. New pins may mean a new answer, of which `pins` tells listeners. */
  avoid(pixels, width) {
    this.captions.avoid(pixels, width);
    this.leaflet.fire("pins");
  }

  /** Gives the layers the widths for this zoom, and the colours of a light or a dark page. */
  paint() {
    const [style, zoom] = [getComputedStyle(this.leaflet.getContainer()), this.planar ? 16 : this.leaflet.getZoom()];
    const colourOf = (name) => style.getPropertyValue(`--map-${name}`).trim();
    const factor = Math.min(2.2, Math.max(0.12, 1.6 ** (zoom - 17)));
    for (const { kind, colour = kind, edge, width, path } of this.drawn) {
      const outline = { stroke: Boolean(edge) && zoom >= 15.5, color: colourOf(edge), weight: 0.7 };
      if (width) path.setStyle({ color: colourOf(colour), weight: Math.max(0.6, width * factor) });
      else path.setStyle({ ...outline, fillColor: colourOf(colour), fillOpacity: 1 });
    }
    // Where there are no streets, the places are all that gives the map its shape.
    const [radius, fillOpacity] = this.hasStreets ? [Math.min(2.2, 0.7 + factor), 0.35] : [zoom < 8 ? 1.5 : 2.6, 0.5];
    const dot = { radius, fillOpacity, fillColor: colourOf("place") };
    for (const marker of this.dots) marker.setStyle(dot);
  }
}
