// The map: the people, and for each answer its numbered stops and its route.

import { Backdrop } from "./backdrop.js";
import { element } from "./dom.js";
import { positionOf, stopsOf } from "./stops.js";
import { endTitle, matchText, personLetter, placeTitle, timesTexts } from "./words.js";

const PIN = 28;

export class AnswerMap {
  constructor(container, { planar, credit, centre }) {
    Object.assign(this, { planar, meridian: centre[1], pins: new Map() });
    const zooms = planar ? { crs: L.CRS.Simple, minZoom: -50, maxZoom: 50 } : { minZoom: 1, maxZoom: 20 };
    this.leaflet = L.map(container, { ...zooms, zoomSnap: 0.25, zoomControl: false, attributionControl: false });
    this.leaflet.setView(this.toLatLng(centre), planar ? 0 : 16);
    L.control.zoom({ position: "topright" }).addTo(this.leaflet);
    if (!planar) L.control.scale({ imperial: false }).addTo(this.leaflet);
    const credits = L.control.attribution({ prefix: "Leaflet" }).addTo(this.leaflet);
    if (credit) credits.addAttribution(creditMarkup(credit));
    this.backdrop = new Backdrop(this.leaflet, this.toLatLng, planar);
    this.groups = L.featureGroup().addTo(this.leaflet);
    this.people = L.featureGroup().addTo(this.leaflet);
    this.leaflet.on("zoomend", () => this.separatePins());
  }

  /** Longitudes are drawn on the side nearest to `meridian`, so that a route can cross the antimeridian. */
  toLatLng = ([first, second]) =>
    this.planar ? L.latLng(second, first) : L.latLng(first, second - Math.round((second - this.meridian) / 360) * 360);

  toPosition = (latLng) => (this.planar ? [latLng.lng, latLng.lat] : [latLng.lat, latLng.wrap().lng]);

  /** With `onMove`, they can be dragged. */
  showPeople(positions, onMove) {
    this.people.clearLayers();
    positions.forEach((position, index) => {
      if (!position) return;
      const letter = positions.length > 1 ? personLetter(index) : "";
      const title = letter ? `Position of person ${letter}` : "Your position";
      const options = { title, draggable: Boolean(onMove), keyboard: false, zIndexOffset: -500 };
      L.marker(this.toLatLng(position), { ...options, icon: pinIcon("person", letter) })
        .on("dragend", ({ target }) => onMove(index, this.toPosition(target.getLatLng())))
        .addTo(this.people);
    });
    this.separatePins();
  }

  showGroups(groups) {
    this.groups.clearLayers();
    this.pins.clear();
    groups.forEach((group, side) => {
      this.drawRoute(group, side);
      for (const stop of stopsOf(group)) {
        const icon = pinIcon(`stop side-${side}`, String(stop.number));
        const pin = L.marker(this.toLatLng(positionOf(stop.place)), { icon, title: placeTitle(stop.place) });
        this.pins.set(`${side} ${stop.number}`, pin.bindPopup(stopPopup(stop, group.route)).addTo(this.groups));
      }
      if (group.route?.end) {
        const [icon, title] = [pinIcon("end", "End"), endTitle(group.route.end)];
        const pin = L.marker(this.toLatLng(group.route.end.position), { icon, title });
        this.pins.set(`${side} end`, pin.bindPopup(element("strong", {}, title)).addTo(this.groups));
      }
    });
    this.separatePins();
  }

  /** A stop that would cover another pin stands in the nearest free spot, along a spiral. */
  separatePins() {
    const pixelOf = (pin) => this.leaflet.project(pin.getLatLng());
    const taken = this.people.getLayers().map(pixelOf);
    for (const pin of this.pins.values()) {
      const pixel = pixelOf(pin);
      const isTaken = (shift) => taken.some((other) => other.distanceTo(pixel.add(shift)) < PIN - 5);
      let shift = L.point(0, 0);
      for (let step = 1; isTaken(shift); step++) {
        shift = L.point(Math.cos(step * 2.4), Math.sin(step * 2.4)).multiplyBy(4 * Math.sqrt(step));
      }
      taken.push(pixel.add(shift));
      Object.assign(pin.getElement().style, { left: `${shift.x}px`, top: `${shift.y}px` });
    }
    this.backdrop.avoid(taken, PIN);
  }

  drawRoute(group, side) {
    const draw = (ways, className) => {
      const points = ways.map((way) => way.map(this.toLatLng));
      if (points.length) L.polyline(points, { className, interactive: false }).addTo(this.groups);
    };
    if (!group.route) return;
    const meeting = positionOf(stopsOf(group)[0].place);
    const served = group.people.filter((person) => person.served);
    const legs = group.route.legs.map((leg) => leg.geometry).filter((way) => way.length);
    if (served.length > 1) draw(served.map(({ position }) => [positionOf(position), meeting]), `approach side-${side}`);
    if (side === 0) draw(legs, "route-edge");
    draw(legs, `route side-${side}`);
  }

  openStop(side, number) {
    const pin = this.pins.get(`${side} ${number}`);
    this.leaflet.panInside(pin.getLatLng(), { padding: [PIN, PIN], animate: false });
    pin.openPopup();
  }

  /** Brings everything into view. With `gently`, the map stays where it is if everything is in view already. */
  frame(gently = false) {
    const bounds = L.latLngBounds([]).extend(this.groups.getBounds()).extend(this.people.getBounds());
    if (!bounds.isValid() || (gently && this.leaflet.getBounds().pad(-0.03).contains(bounds))) return;
    const isPoint = bounds.getNorthEast().equals(bounds.getSouthWest(), 0);
    const closest = this.planar ? (isPoint ? this.leaflet.getZoom() : 50) : 17.5;
    this.leaflet.fitBounds(bounds, { padding: [48, 48], maxZoom: closest, animate: false });
  }
}

/** Leaflet takes a credit as markup. */
export function creditMarkup(credit) {
  return element("span", {}, credit).innerHTML;
}

function pinIcon(kind, text) {
  return L.divIcon({
    html: element("span", { class: `pin ${kind}` }, text),
    className: "",
    iconSize: [PIN, PIN],
    popupAnchor: [0, -PIN / 3],
  });
}

function stopPopup({ place, matches, times }, route) {
  return element(
    "div",
    {},
    element("strong", {}, placeTitle(place)),
    times && element("div", {}, timesTexts(route, times).join(" · ")),
    matches.map((match) => element("div", {}, `${match.keyword}: ${matchText(match, times)}`)),
  );
}
