// Finds where the plan's people are, or the visitor's own device is, and says what was found.

import { step } from "./chips.js";
import { element, redraw } from "./dom.js";
import { LANGUAGE, t } from "./language.js";
import { note, patiently, positionProblem, tell } from "./messages.js";
import { lengthText } from "./words.js";

/** Each person's position, or null for one that was not found. The form and the map show them at once. */
export async function locatePeople(page, signal) {
  const { plan, positions } = page;
  const refusal = (error) => (error.status === 422 ? { error } : Promise.reject(error));
  const spots = await patiently(Promise.all(plan.people.map(({ at }) => positions.find(at, signal).catch(refusal))));
  signal.throwIfAborted();
  spots.forEach((spot, index) => redraw(page.people.rows[index].found, wordsOn(page, index, spot)));
  const found = spots.map((spot) => spot.position ?? null);
  page.viewer.map.showPeople(found, (index, position) => page.move(index, positions.text(position)));
  return found;
}

function wordsOn(page, index, { error, position, name, about }) {
  const { people } = page.plan;
  const { at, wishes } = people[index];
  if (error) return positionProblem(at, error, (choice) => page.move(index, choice.at, choice.name));
  const metres = page.positions.metresAway(position);
  if (metres)
    return note(
      outsideText(metres),
      step(t("Start in the middle of the map"), () => page.move(index, "")),
    );
  // The server describes a spot only in English.
  const place = LANGUAGE === "en" && about ? (about.startsWith(name) ? about : `${name}, ${about}`) : name;
  const lines = [
    name && t("Found: {place}", { place }),
    !at && t("Until you say, you start in the middle of the map."),
    !wishes.length && people.length > 1 && t("Add a wish to join the plan."),
  ];
  return lines.map((line) => line && element("p", {}, line));
}

function outsideText(metres) {
  return t("That is {distance} from the area that this map covers.", { distance: lengthText(metres) });
}

/** Moves the person in a row of the form to where the device is, if the map covers that. */
export async function useLocation(page, row) {
  const located = new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(resolve, reject, { enableHighAccuracy: true, timeout: 15_000 }),
  );
  const coords = (await patiently(located, t("Finding your location…")).catch(() => null))?.coords;
  if (!coords)
    return tell(note(t("Your location is not available. Allow it in the browser, type a place, or tap the map.")));
  const position = [coords.latitude, coords.longitude];
  const metres = page.positions.metresAway(position);
  if (metres) tell(note(outsideText(metres)));
  else if (row.node.isConnected) page.move(row.index, page.positions.text(position));
}
