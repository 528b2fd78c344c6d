// Draws the data's own streets and places beneath an answer, so that the map needs no tiles.

import { element } from "./dom.js";

// Widths are in pixels at zoom 17. Later kinds lie on top.
const STROKES = [
  { kind: "path", color: "#d8d3c5", weight: 1.1 },
  { kind: "lane", color: "#faf9f5", weight: 3 },
  { kind: "road", color: "#d8d3c8", weight: 8.5 },
  { kind: "main", color: "#d9c493", weight: 11.5 },
  { kind: "road", color: "#ffffff", weight: 6.5 },
  { kind: "main", color: "#fdf3d5", weight: 9.5 },
];
const LETTER_WIDTH = 6.2;
const LINE_HEIGHT = 22;
const LONGEST_CAPTION = 30;
const MOST_LABELS = 40;

/** A street's name may lie at any angle, so it keeps a circle free. A place's name needs only its line. */
function clash(one, other) {
  const [step, room] = [one.pixel.subtract(other.pixel), (one.width + other.width) / 2];
  if (one.length) return one.name === other.name || Math.hypot(step.x, step.y) < room;
  return Math.abs(step.x) < room + LETTER_WIDTH && Math.abs(step.y) < LINE_HEIGHT;
}

export class Backdrop {
  constructor(leaflet, toLatLng, planar) {
    Object.assign(this, { leaflet, toLatLng, planar, streets: [], names: [], lines: [], pins: [] });
    leaflet.createPane("backdrop").style.zIndex = 250;
    leaflet.createPane("names").style.zIndex = 260;
    this.renderer = L.canvas({ pane: "backdrop", padding: 0.5 });
    this.shapes = L.layerGroup().addTo(leaflet);
    this.labels = L.layerGroup().addTo(leaflet);
    leaflet.on("moveend", () => this.adapt());
  }

  show({ streets, places, names }) {
    const common = { renderer: this.renderer, interactive: false };
    this.streets = streets.map((street) => ({ ...street, points: street.points.map(this.toLatLng) }));
    this.names = names;
    this.lines = STROKES.map(({ kind, color, weight }) => {
      const ways = this.streets.filter((street) => street.kind === kind).map((street) => street.points);
      return { line: L.polyline(ways, { ...common, color }), weight };
    });
    // Where there are no streets, the places are all that gives the map its shape.
    const [radius, fillOpacity] = streets.length ? [1.8, 0.4] : [3, 0.55];
    const dot = { ...common, radius, fillOpacity, stroke: false, fillColor: "#7d8a99" };
    this.shapes.clearLayers();
    for (const { line } of this.lines) line.addTo(this.shapes);
    for (const position of places) L.circleMarker(this.toLatLng(position), dot).addTo(this.shapes);
    this.adapt();
  }

  adapt() {
    const factor = this.planar ? 0.7 : Math.min(1.6, Math.max(0.15, 1.6 ** (this.leaflet.getZoom() - 17)));
    for (const { line, weight } of this.lines) line.setStyle({ weight: Math.max(0.7, weight * factor) });
    this.label();
  }

  /** Keeps the names clear of pins of this width. */
  avoid(pixels, width) {
    this.pins = pixels.map((pixel) => ({ pixel, width }));
    this.label();
  }

  /** Names each street once, on its longest straight stretch in view, or else the places, where there is room. */
  label() {
    const view = this.leaflet.getBounds();
    const stretches = this.streets
      .filter((street) => street.name && street.kind !== "path")
      .map((street) => this.stretchOf(street))
      .filter((stretch) => stretch.length > stretch.width * 0.55)
      .sort((a, b) => b.length - a.length);
    const placed = [...this.pins];
    this.labels.clearLayers();
    for (const label of [...stretches, ...this.names.map((place) => this.captionOf(place))]) {
      if (placed.length - this.pins.length === MOST_LABELS || !view.contains(label.middle)) continue;
      if (placed.some((other) => clash(label, other))) continue;
      placed.push(label);
      const html = element("span", { "aria-hidden": "true" }, label.name);
      html.style.transform = `translate(-50%, -50%) rotate(${label.angle}rad)`;
      const icon = L.divIcon({ html, className: "map-name", iconSize: [0, 0] });
      L.marker(label.middle, { icon, pane: "names", interactive: false, keyboard: false }).addTo(this.labels);
    }
  }

  captionOf({ name, position }) {
    const pixel = this.leaflet.project(this.toLatLng(position)).add([0, LINE_HEIGHT / 2]);
    const text = name.length > LONGEST_CAPTION ? `${name.slice(0, LONGEST_CAPTION - 1)}…` : name;
    return { name: text, pixel, middle: this.leaflet.unproject(pixel), width: text.length * LETTER_WIDTH, angle: 0 };
  }

  stretchOf({ name, points }) {
    const pixels = points.map((point) => this.leaflet.project(point));
    const corners = L.LineUtil.simplify(pixels, 3);
    const sides = corners.slice(1).map((end, index) => [corners[index], end]);
    const [start, end] = sides.reduce((a, b) => (a[0].distanceTo(a[1]) >= b[0].distanceTo(b[1]) ? a : b));
    const pixel = start.add(end).divideBy(2);
    return {
      name,
      pixel,
      middle: this.leaflet.unproject(pixel),
      length: start.distanceTo(end),
      width: name.length * LETTER_WIDTH,
      angle: Math.atan((end.y - start.y) / (end.x - start.x)),
    };
  }
}
