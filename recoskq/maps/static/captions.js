// Writes the names of towns, landmarks, streets and places on the map, as many as there is room for.

// For each sort of name: the size of its letters as in backdrop.css, the pixels that it keeps free around it, and the
// square pixels of map that there must be for each.
const CAPTION_SORTS = {
  city: { size: 16, margin: 10, area: 9_000 },
  town: { size: 13, margin: 12, area: 14_000 },
  district: { size: 13, margin: 10, area: 50_000 },
  landmark: { size: 12.5, margin: 6, area: 32_000 },
  line: { size: 11, margin: 2, area: 14_000 },
  place: { size: 11, margin: 3, area: 11_000 },
};
const LONGEST_CAPTION = 32;
const CAPTION_DELAY = 40; // milliseconds

// In metres: the reach from which a town is a city, and that below which it is a district or a hamlet.
const [CITY_REACH, VILLAGE_REACH] = [3_100, 800];

export class Captions {
  constructor(leaflet, planar) {
    Object.assign(this, { leaflet, planar, pins: [], towns: [], landmarks: [], names: [], lines: [] });
    leaflet.createPane("names").style.zIndex = 260;
    this.markers = L.layerGroup().addTo(leaflet);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = "100px system-ui, sans-serif";
    leaflet.on("moveend", () => this.writeSoon());
  }

  show({ lines, ...others }) {
    const named = lines.filter((line) => line.name && line.kind !== "path");
    Object.assign(this, others, { lines: joinedByName(named) });
    this.writeSoon();
  }

  avoid(pixels, width) {
    this.pins = pixels.map((pixel) => ({ point: this.leaflet.unproject(pixel), width }));
    this.writeSoon();
  }

  /** One answer moves the pins and the view several times, and the names can wait until it is shown. */
  writeSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), CAPTION_DELAY);
  }

  write() {
    const { leaflet } = this;
    this.view = leaflet.getPixelBounds();
    this.pinBoxes = this.pins.map(({ point, width }) => boxAround(leaflet.project(point), width, width));
    this.taken = [...this.pinBoxes, ...this.controlBoxes()];
    this.routeBoxes = this.boxesOfRoutes();
    this.written = new Set();
    leaflet.attributionControl?.removeAttribution(this.credit);
    this.credit = null;
    this.markers.clearLayers();
    const inView = (spots) =>
      spots
        .map((spot) => ({ ...spot, pixel: leaflet.project(spot.point) }))
        .filter(({ pixel }) => this.view.contains(pixel));
    const [towns, names] = [inView(this.towns).filter((town) => this.suitsZoom(town)), inView(this.names)];
    const zoom = this.planar ? Infinity : leaflet.getZoom();
    const sortOf = ({ reach }) =>
      reach >= CITY_REACH ? "city" : reach >= VILLAGE_REACH || zoom < 13 ? "town" : "district";
    const writeTowns = (sort) => this.writeEach(sort, towns.filter((town) => sortOf(town) === sort), this.centred);
    writeTowns("city");
    writeTowns("town");
    // In a wide view the towns say more, and the landmarks would crowd them.
    this.writeEach("landmark", inView(this.landmarks), this.beside, zoom < 8 ? 0 : zoom < 12 ? 0.4 : 1);
    writeTowns("district");
    this.writeEach("line", this.stretches(), this.along);
    if (this.hasStreets ? zoom >= 18 : zoom >= 13 || names.length <= 30) this.writeEach("place", names, this.beside);
  }

  /** On a phone, the page's bar lies over the map too. */
  controlBoxes() {
    const container = this.leaflet.getContainer();
    const corner = container.getBoundingClientRect();
    return [...document.querySelectorAll(".leaflet-control, #bar")].map((control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      return boxAround(this.view.min.add([x - corner.x + width / 2, y - corner.y + height / 2]), width, height);
    });
  }

  /** Small boxes along the lines that lie above the backdrop. */
  boxesOfRoutes() {
    const boxes = [];
    this.leaflet.eachLayer((layer) => {
      if (!(layer instanceof L.Polyline) || layer.options.pane !== "overlayPane") return;
      const ways = layer.getLatLngs();
      for (const [start, end] of (L.LineUtil.isFlat(ways) ? [ways] : ways).flatMap((way) => this.sidesOf(way, 2))) {
        const count = Math.ceil(start.distanceTo(end) / 6) || 1;
        const step = end.subtract(start).divideBy(count);
        for (let number = 0; number <= count; number++) boxes.push(boxAround(start.add(step.multiplyBy(number)), 3, 3));
      }
    });
    return boxes;
  }

  /** The parts in view of a line's straight stretches, as pairs of pixels. A stretch may stray by `tolerance`. */
  sidesOf(points, tolerance) {
    const corners = L.LineUtil.simplify(points.map((point) => this.leaflet.project(point)), tolerance);
    return corners.slice(1).map((end, index) => L.LineUtil.clipSegment(corners[index], end, this.view)).filter(Boolean);
  }

  /** A town is not named while it is a speck, nor when the view is only a corner of it. */
  suitsZoom({ point, reach }) {
    if (this.planar) return true;
    const metresAPixel = (156_543 * Math.cos((point.lat * Math.PI) / 180)) / 2 ** this.leaflet.getZoom();
    return reach / metresAPixel < 4_000 && (reach >= CITY_REACH || reach / metresAPixel > 2);
  }

  /** `layouts` gives the ways in which a name may lie, each with the boxes that it would cover. */
  writeEach(sort, spots, layouts, share = 1) {
    const { size, margin, area } = CAPTION_SORTS[sort];
    const { x, y } = this.view.getSize();
    let left = Math.ceil((share * x * y) / area);
    for (const spot of spots) {
      if (!left) return;
      if (this.written.has(spot.name)) continue;
      const text = shortCaption(spot.name);
      const width = (this.ruler.measureText(text).width * size * (sort === "district" ? 1.25 : 1.04)) / 100;
      const isClear = (boxes, others) => boxes.every((box) => !others.some((other) => other.overlaps(box)));
      const free = layouts
        .call(this, spot, width, size + 2)
        .filter(({ boxes }) => boxes.every((box) => this.view.contains(box)) && isClear(boxes, this.taken));
      // A city is better named under the route than not at all.
      const layout = free.find(({ boxes }) => isClear(boxes, this.routeBoxes)) ?? (sort === "city" && free[0]);
      if (!layout) continue;
      const room = L.point(margin, margin);
      this.taken.push(...layout.boxes.map(({ min, max }) => L.bounds(min.subtract(room), max.add(room))));
      this.written.add(spot.name);
      if (spot.credit && !this.credit) this.leaflet.attributionControl?.addAttribution((this.credit = spot.credit));
      this.addMarker(`map-name map-${sort} map-${spot.kind ?? sort}`, text, spot.pixel, layout);
      left--;
    }
  }

  /** On its spot. It steps aside only for the answer, since elsewhere it would mislead. */
  centred({ pixel, reach }, width, height) {
    const box = boxAround(pixel, width, height);
    const isCovered = [...this.pinBoxes, ...this.routeBoxes].some((other) => other.overlaps(box));
    const pastPin = reach >= CITY_REACH || this.pinBoxes.some((pin) => pin.contains(pixel)) ? [-2, 2] : [];
    const sideways = [-0.5, 0.5].map((share) => L.point(share * width, 0));
    const upOrDown = [-1, 1, ...pastPin].map((lines) => L.point(0, lines * height));
    const shifts = isCovered ? [...sideways, ...upOrDown] : [L.point(0, 0)];
    return shifts.map((shift) => ({ shift, boxes: [boxAround(pixel.add(shift), width, height)] }));
  }

  /** Beside its dot, or beside a pin that covers it. Parks and waters have no one spot, and so no dot. */
  beside({ pixel, kind }, width, height) {
    if (kind === "park" || kind === "water") return this.centred({ pixel }, width, height);
    const pin = this.pinBoxes.find((box) => box.contains(pixel));
    // A plain place's name would be taken for the stop's.
    if (pin && !kind) return [];
    const [gap, dot] = pin ? [pin.getSize().x / 2 + 4, []] : [7, [boxAround(pixel, 8, 8)]];
    const [across, down] = [gap + width / 2, gap + height / 2];
    const shifts = [L.point(across, 0), L.point(-across, 0), L.point(0, down), L.point(0, -down)];
    return shifts.map((shift) => ({ shift, boxes: [boxAround(pixel.add(shift), width, height), ...dot] }));
  }

  /** A slanted name covers a row of small boxes. To find room, it may slide along its stretch or lie beside it. */
  along({ pixel, length, angle }, width, height) {
    if (length < width * 0.8) return [];
    const step = (distance) => L.point(Math.cos(angle), Math.sin(angle)).multiplyBy(distance);
    const count = Math.ceil(width / height) + 1;
    const slides = [0, -0.25, 0.25, -0.5, 0.5].map((share) => step(share * Math.max(0, length - width)));
    const aside = L.point(Math.sin(angle), -Math.cos(angle)).multiplyBy(height + 2);
    const isOnRoute = this.routeBoxes.some((box) => box.overlaps(boxAround(pixel, height, height)));
    return [...slides, ...(isOnRoute ? [aside, aside.multiplyBy(-1)] : [])].map((shift) => {
      const middleOf = (number) => pixel.add(shift).add(step((number / (count - 1) - 0.5) * (width - height)));
      const boxes = Array.from({ length: count }, (_, number) => boxAround(middleOf(number), height, height));
      return { shift, angle, boxes };
    });
  }

  /** The straight stretches of the streets and rivers in view, the longest first. Lanes count for less. */
  stretches() {
    const [found, bounds] = [[], this.leaflet.getBounds()];
    for (const { name, kind, points, box } of this.lines) {
      if (!bounds.intersects(box)) continue;
      for (const [start, end] of this.sidesOf(points, kind === "river" ? 8 : 4)) {
        const length = start.distanceTo(end);
        if (length < 30) continue;
        const [pixel, angle] = [start.add(end).divideBy(2), Math.atan((end.y - start.y) / (end.x - start.x))];
        found.push({ name, kind, pixel, angle, length, rank: length * ({ lane: 0.5, road: 1 }[kind] ?? 2) });
      }
    }
    return found.sort((one, other) => other.rank - one.rank);
  }

  addMarker(className, text, pixel, { shift, angle = 0 }) {
    const html = Object.assign(document.createElement("span"), { textContent: text, dir: "auto" });
    html.setAttribute("aria-hidden", "true");
    html.style.transform = `translate(-50%, -50%) translate(${shift.x}px, ${shift.y}px) rotate(${angle}rad)`;
    const icon = L.divIcon({ html, className, iconSize: [0, 0] });
    const options = { icon, pane: "names", interactive: false, keyboard: false };
    L.marker(this.leaflet.unproject(pixel), options).addTo(this.markers);
  }
}

/** A long name loses what follows a dash, a comma or a bracket, and then its end. */
function shortCaption(name) {
  const letters = [...(name.length > LONGEST_CAPTION ? name.replace(/^(.{8,}?)( [-–] |, | \().*/s, "$1") : name)];
  return letters.length > LONGEST_CAPTION ? `${letters.slice(0, LONGEST_CAPTION - 1).join("")}…` : letters.join("");
}

function boxAround(pixel, width, height) {
  return L.bounds(pixel.subtract([width / 2, height / 2]), pixel.add([width / 2, height / 2]));
}

/** Joins the lines of one name that go on from each other, since a street comes in pieces too short for its name. */
function joinedByName(lines) {
  const [byEnd, unused] = [new Map(), new Set(lines)];
  const keyOf = (name, { lat, lng }) => `${lat} ${lng} ${name}`;
  for (const line of lines) {
    for (const key of [line.points[0], line.points.at(-1)].map((end) => keyOf(line.name, end))) {
      byEnd.set(key, [...(byEnd.get(key) ?? []), line]);
    }
  }
  const extend = (name, points) => {
    for (let next; (next = byEnd.get(keyOf(name, points.at(-1))).find((line) => unused.has(line))); ) {
      unused.delete(next);
      const onward = next.points[0].equals(points.at(-1), 0) ? next.points : [...next.points].reverse();
      for (const point of onward.slice(1)) points.push(point);
    }
    return points;
  };
  return lines.flatMap((line) => {
    if (!unused.delete(line)) return [];
    const points = extend(line.name, extend(line.name, [...line.points]).reverse());
    return [{ ...line, points, box: L.latLngBounds(points) }];
  });
}
