// One of the two suggestions: its map and its list of stops.

import { Backdrop } from "../static/backdrop.js";
import { element, fill } from "../static/dom.js";
import { followView } from "../static/scenery.js";

const PIN = 24;
const CLOSEST_ZOOM = 17.5;

export function titleOf(stop) {
  return stop.name ?? "A place with no name";
}

export class Side {
  constructor(section, planar) {
    Object.assign(this, { section, planar, meridian: 0, pins: [] });
    const zooms = planar ? { crs: L.CRS.Simple, minZoom: -50, maxZoom: 50 } : { minZoom: 1, maxZoom: 20 };
    // One finger and the wheel must scroll the page. Two fingers and the buttons move the map.
    const gestures = { dragging: !L.Browser.mobile, scrollWheelZoom: false };
    const options = { ...zooms, ...gestures, zoomSnap: 0.25, attributionControl: false, zoomControl: !L.Browser.mobile };
    this.leaflet = L.map(section.querySelector(".map"), options);
    if (!planar) L.control.scale({ imperial: false, maxWidth: 100 }).addTo(this.leaflet);
    L.control.attribution({ prefix: false }).addTo(this.leaflet);
    this.backdrop = new Backdrop(this.leaflet, this.toLatLng, planar);
    this.drawing = L.layerGroup().addTo(this.leaflet);
    this.leaflet.on("zoomend", () => this.separatePins());
  }

  /** Longitudes are drawn on the side nearest to the start, so that a route can cross the antimeridian. */
  toLatLng = ([first, second]) =>
    this.planar ? L.latLng(second, first) : L.latLng(first, second - Math.round((second - this.meridian) / 360) * 360);

  /** Both sides frame the same `everything`, so that their walks can be compared by eye. */
  show(group, start, everything) {
    this.meridian = start[1];
    this.pins = [];
    this.drawing.clearLayers();
    this.leaflet.invalidateSize({ pan: false });
    const bounds = L.latLngBounds(everything.map(this.toLatLng));
    const isPoint = bounds.getNorthEast().equals(bounds.getSouthWest(), 0);
    const maxZoom = this.planar ? (isPoint ? 0 : 50) : CLOSEST_ZOOM;
    this.leaflet.fitBounds(bounds, { padding: [PIN, PIN], maxZoom, animate: false });
    const ways = group.ways.map((way) => way.map(this.toLatLng));
    for (const className of ["walk-edge", "walk"]) L.polyline(ways, { className, interactive: false }).addTo(this.drawing);
    this.addPin(start, element("span", { class: "start" }));
    group.stops.forEach((stop, index) => this.addPin(stop.position, numberOf(index)));
    this.separatePins();
    if (!this.isFollowing) followView(this);
    this.isFollowing = true;

    fill(this.section.querySelector(".length"), this.lengthText(group.length));
    fill(this.section.querySelector(".stops"), group.stops.map(stopItem), group.unserved.map(unservedItem));
  }

  addPin(position, html) {
    const icon = L.divIcon({ html, className: "pin", iconSize: [PIN, PIN] });
    this.pins.push(L.marker(this.toLatLng(position), { icon, interactive: false, keyboard: false }).addTo(this.drawing));
  }

  /** A pin that would cover an earlier one steps aside, in whichever direction it lies already. */
  separatePins() {
    const taken = [];
    for (const pin of this.pins) {
      const own = this.leaflet.project(pin.getLatLng());
      let [pixel, other] = [own, null];
      for (let tries = 0; tries < 20 && (other = taken.find((each) => each.distanceTo(pixel) < PIN - 6)); tries++) {
        const angle = Math.atan2(pixel.y - other.y, pixel.x - other.x) + tries;
        pixel = other.add(L.point(Math.cos(angle), Math.sin(angle)).multiplyBy(PIN - 5));
      }
      taken.push(pixel);
      Object.assign(pin.getElement().style, { left: `${pixel.x - own.x}px`, top: `${pixel.y - own.y}px` });
    }
    this.backdrop.avoid(taken, PIN);
  }

  lengthText(length) {
    if (length === null) return "No suggestion";
    const rounded = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });
    if (this.planar) return `${rounded(length)} in all`;
    return length < 999.5 ? `${Math.round(length)} m in all` : `${rounded(length / 1000)} km in all`;
  }
}

function numberOf(index) {
  return element("span", { class: "number", "aria-hidden": "true" }, String(index + 1));
}

function stopItem(stop, index) {
  const wishes = element("span", { class: "for" }, `For ${stop.wishes.join(", ")}`);
  const kinds = element("span", { class: "note" }, stop.kinds.join(", "));
  return element("li", {}, numberOf(index), element("div", {}, wishes, element("strong", {}, titleOf(stop)), kinds));
}

function unservedItem(wish) {
  const mark = element("span", { class: "number none", "aria-hidden": "true" }, "–");
  return element("li", {}, mark, element("div", {}, element("span", { class: "for" }, `For ${wish}`), "No place"));
}
