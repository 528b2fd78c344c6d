// The map: the people, and for each answer its numbered stops and its route.

import { Backdrop } from "./backdrop.js";
import { element } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { friendsOf, kindsOf, positionOf, stopTitle, stopsOf } from "./stops.js";
import { endTitle, personLetter, timesTexts } from "./words.js";

// In pixels: the room that a pin takes, and the square in which a finger hits it.
const PIN = 34;
const TOUCH = 44;
const COLOURS = 6;

export class AnswerMap {
  constructor(container, { planar, credit, centre }) {
    Object.assign(this, { planar, meridian: centre[1], pins: new Map() });
    const zooms = planar ? { crs: L.CRS.Simple, minZoom: -50, maxZoom: 50 } : { minZoom: 0, maxZoom: 20 };
    this.leaflet = L.map(container, { ...zooms, zoomSnap: 0.25, zoomControl: false, attributionControl: false });
    this.leaflet.setView(this.toLatLng(centre), planar ? 0 : 16);
    L.control
      .zoom({ position: "topright", zoomInTitle: t("Zoom in"), zoomOutTitle: t("Zoom out") })
      .addTo(this.leaflet);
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
      const title = letter ? t("Position of {name}", { name: letter }) : t("Your position");
      const options = { title, draggable: Boolean(onMove), keyboard: false, zIndexOffset: -500 };
      L.marker(this.toLatLng(position), { ...options, icon: pinIcon(`person ${personColour(index)}`, letter) })
        .on("dragend", ({ target }) => onMove(index, this.toPosition(target.getLatLng())))
        .addTo(this.people);
    });
    this.separatePins();
  }

  /** `kinds` has the terms' names. `onStop(side, number)` hears of a tap on a stop. The list serves the keyboard. */
  showGroups(groups, { kinds, onStop } = {}) {
    this.groups.clearLayers();
    this.pins.clear();
    groups.forEach((group, side) => {
      const add = (number, position, look, title, ...lines) => {
        const popup = element(
          "div",
          {},
          element("strong", {}, title),
          lines.map((line) => element("div", {}, line)),
        );
        const pin = L.marker(this.toLatLng(position), { icon: look, title, keyboard: false });
        pin.bindPopup(popup, { closeButton: false }).on("click", () => onStop?.(side, number));
        this.pins.set(`${side} ${number}`, pin.addTo(this.groups));
      };
      this.drawRoute(group, side);
      for (const stop of stopsOf(group)) {
        const [look, title] = [pinIcon(`stop side-${side}`, String(stop.number)), stopTitle(stop, kinds)];
        const about = kindsOf(stop, kinds).filter((kind) => kind !== title);
        const times = stop.times ? timesTexts(group.route, stop.times) : [];
        add(stop.number, positionOf(stop.place), look, title, about.join(" · "), times.join(" "));
      }
      const end = group.route?.end;
      if (end) add("end", end.position, pinIcon("end", icon("end")), endTitle(end));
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
      const points = ways.filter((way) => way?.geometry.length).map((way) => way.geometry.map(this.toLatLng));
      if (points.length) L.polyline(points, { className, interactive: false }).addTo(this.groups);
    };
    if (!group.route) return;
    for (const { there, home, index } of friendsOf(group)) draw([there, home], `approach ${personColour(index)}`);
    if (side === 0) draw(group.route.legs, "route-edge");
    draw(group.route.legs, `route side-${side}`);
  }

  openStop(side, number) {
    const pin = this.pins.get(`${side} ${number}`);
    this.leaflet.panInside(pin.getLatLng(), { padding: [TOUCH, TOUCH], animate: false });
    pin.openPopup();
  }

  /** Brings everything into view. With `gently`, the map stays where it is if everything is in view already. */
  frame(gently = false) {
    const bounds = L.latLngBounds([]).extend(this.groups.getBounds()).extend(this.people.getBounds());
    if (bounds.isValid() && !(gently && this.leaflet.getBounds().pad(-0.05).contains(bounds))) this.fit(bounds);
  }

  /** The margins leave room for the buttons that lie over the map. */
  fit(bounds) {
    const isPoint = bounds.getNorthEast().equals(bounds.getSouthWest(), 0);
    const maxZoom = this.planar ? (isPoint ? this.leaflet.getZoom() : 50) : 17.5;
    this.leaflet.fitBounds(bounds, { paddingTopLeft: [32, 76], paddingBottomRight: [72, 36], maxZoom, animate: false });
  }
}

export function personColour(index) {
  return `colour-${index % COLOURS}`;
}

/** Leaflet takes a credit as markup. */
export function creditMarkup(credit) {
  return element("span", {}, credit).innerHTML;
}

function pinIcon(kind, content) {
  return L.divIcon({
    html: element("span", { class: `pin ${kind}` }, content),
    className: "pin-area",
    iconSize: [TOUCH, TOUCH],
    popupAnchor: [0, -PIN / 3],
  });
}
