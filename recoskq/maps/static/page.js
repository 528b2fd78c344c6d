// The page: joins the forms, the address and the server to the viewer.

import { get, latestOnly, search } from "./api.js";
import { button, fill } from "./dom.js";
import { downloadButton } from "./download.js";
import { copyLink, readLink, writeLink } from "./link.js";
import { Options } from "./options.js";
import { People } from "./people.js";
import { followView, offerTiles } from "./scenery.js";
import { peopleOf } from "./stops.js";
import { Viewer } from "./viewer.js";

const byId = (id) => document.getElementById(id);

/** A message about a place's name lists the candidates, each with its id, position and description. */
function tell(error) {
  const [sentence, ...lines] = (error?.message ?? "").split("\n  ");
  const choices = lines.map((line) => {
    const [, position, about] = line.split("  ");
    return about ? button({ class: "chip", click: () => people.place(sentence, position) }, about) : ` ${line}`;
  });
  fill(byId("message"), sentence, choices).hidden = !error;
}

const info = await get("info").catch((error) => {
  tell(error);
  throw error;
});

const people = new People(byId("people"), info.planar, () => update());
const options = new Options(byId("options"), info.backends, () => update());
const viewer = new Viewer(
  { planar: info.planar, credit: info.credit, centre: info.start },
  {
    onSuggestion: (keyword, suggestion) => people.wish(suggestion, keyword),
    onFlip: (side, shown) => side === 0 && remember(shown),
    actionsFor: downloads,
  },
);
const { map } = viewer;

function downloads({ request, answer, shown }) {
  const depart = answer.route?.depart;
  // A trip that starts "now" must be saved as it is shown, however long the page has been open.
  const times = depart ? { depart, until: answer.query.until } : {};
  const offer = (label, format) => {
    const fetchFile = () => search({ ...request, ...times, format, alternative: shown });
    return downloadButton(label, `route.${format}`, fetchFile, tell);
  };
  return [
    depart && offer("Add to calendar", "ics"),
    info.planar ? offer("Download GeoJSON", "geojson") : offer("Download GPX", "gpx"),
  ];
}

function positionText(position) {
  return position.map((number) => Number(info.planar ? number.toPrecision(9) : number.toFixed(5))).join(", ");
}

/** Null for a place's name, which only the server can resolve. */
function typedPosition(text) {
  const numbers = text.split(/\s*[,;\s]\s*/).map((part) => (part ? Number(part) : NaN));
  return numbers.length === 2 && numbers.every(Number.isFinite) ? numbers : null;
}

function remember(shown) {
  writeLink({ people: people.values, options: options.changed, shown });
}

function showPeople(positions) {
  map.showPeople(positions, (index, position) => people.move(positionText(position), index));
}

async function resultOf(everyone, backend, shown, signal) {
  const request = options.request(everyone, backend);
  const answer = await (await search(request, signal)).json();
  const title = options.chosen.length > 1 && options.title(backend);
  return { request, answer, title, shown: Math.min(shown, answer.alternatives.length) };
}

const update = latestOnly(
  async (signal, { shown = 0, reframe = false } = {}) => {
    const everyone = people.values;
    const ready = everyone.every((person) => person.keywords);
    const waits = !ready && everyone.some((person) => person.keywords);
    options.count(everyone.length);
    byId("add-person").disabled = everyone.length >= info.max_people;
    byId("welcome").hidden = ready || waits;
    byId("reports").setAttribute("aria-busy", String(ready));
    showPeople(everyone.map((person) => typedPosition(person.at)));
    const asked = ready ? options.chosen : [];
    const results = await Promise.all(asked.map((name, side) => resultOf(everyone, name, side ? 0 : shown, signal)));
    const first = viewer.results.length === 0 && ready;
    viewer.show(results);
    if (ready) showPeople(peopleOf(results[0].answer));
    map.frame(!(reframe || first));
    finish(waits ? new Error("Give each person a wish.") : null, results[0]?.shown);
  },
  (error) => {
    viewer.show([]);
    finish(error);
  },
);

function finish(error, shown = 0) {
  byId("reports").setAttribute("aria-busy", "false");
  tell(error);
  remember(shown);
}

function openLink() {
  const link = readLink(positionText(info.start));
  people.values = link.people.slice(0, info.max_people);
  options.count(people.values.length);
  options.values = link.options;
  update({ shown: link.shown, reframe: link.people[0].keywords !== "" });
}

function listen() {
  const moveTo = (latLng) => people.move(positionText(map.toPosition(latLng)));
  // A click that closes a popup means no more than that.
  let closesPopup = false;
  map.leaflet.on("preclick", () => (closesPopup = [...map.pins.values()].some((pin) => pin.isPopupOpen())));
  map.leaflet.on("click", (event) => closesPopup || moveTo(event.latlng));
  byId("map").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === byId("map")) moveTo(map.leaflet.getCenter());
  });
  byId("query").addEventListener("submit", (event) => {
    event.preventDefault();
    update({ reframe: true });
  });
  byId("add-person").addEventListener("click", () => {
    // Each newcomer stands apart from the others, around the middle of the view.
    const [size, turn] = [map.leaflet.getSize(), people.values.length * 2.4];
    const pixel = size.scaleBy(L.point(0.5 + 0.25 * Math.cos(turn), 0.5 + 0.25 * Math.sin(turn)));
    people.add(positionText(map.toPosition(map.leaflet.containerPointToLatLng(pixel))));
  });
  byId("share").addEventListener("click", copyLink);
  addEventListener("hashchange", openLink);
}

byId("size").textContent = `${info.places.toLocaleString("en")} places`;
fill(byId("examples"), info.examples.map((wish) => button({ class: "chip", click: () => people.wish(wish) }, wish)));
if (info.planar) map.leaflet.fitBounds(info.extent.map(map.toLatLng), { padding: [32, 32], animate: false });
if (info.tiles) offerTiles(map, byId("tiles"), info.tiles);
listen();
openLink();
followView(map);
