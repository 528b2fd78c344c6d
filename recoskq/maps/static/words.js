// How the numbers and codes of an answer read.

const REASONS = {
  unknown: "is not a word that this search knows",
  absent: "has no match in this data",
  filtered: "matches only places that the filters leave out",
  unreachable: "matches no place that can be reached",
  too_few: "matches too few different places",
  no_time: "does not fit",
};

const DAY_OF_DEPARTURE = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" };

export function reasonText({ reason, detail, missing }) {
  const more = missing > 1 ? ` (${missing} are missing)` : "";
  return (REASONS[reason] ?? reason) + (detail ? `: ${detail}` : "") + more;
}

export function placeTitle(place) {
  return place.name ?? `Unnamed (${place.id})`;
}

export function endTitle({ name, place, is_start, position }) {
  if (is_start) return "Back at the start";
  return name ?? (place ? placeTitle(place) : position.join(", "));
}

export function rounded(number, digits = 3) {
  return number.toLocaleString("en", { maximumSignificantDigits: digits });
}

export function lengthText(length, planar) {
  if (length === null) return "no way";
  if (planar) return rounded(length, 4);
  return length < 999.5 ? `${Math.round(length)} m` : `${rounded(length / 1000)} km`;
}

export function durationText(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A trip's times are on the place's clock. They are read as UTC, so that the browser's own zone plays no part. */
function onClock(time, shift = 0) {
  return new Date(Date.parse(`${time}Z`) + shift * 1000);
}

/** To the nearest minute, and with the weekday unless it is the day of departure or the night after. */
export function clockText({ depart }, time) {
  const [near, earlier] = [30, 30 - 6 * 3600].map((shift) => onClock(time, shift));
  const isSameDay = [near, earlier].some((each) => each.toISOString().startsWith(depart.slice(0, 10)));
  const weekday = isSameDay ? "" : `${near.toLocaleDateString("en", { weekday: "short", timeZone: "UTC" })} `;
  return weekday + near.toISOString().slice(11, 16);
}

export function spanText(route) {
  const day = onClock(route.depart).toLocaleDateString("en-GB", DAY_OF_DEPARTURE);
  return `${day} · ${clockText(route, route.depart)} to ${clockText(route, route.finish)}`;
}

/** The parts of a stop's line in the timetable. */
export function timesTexts(route, { arrive, wait, stay, leave, closes, hours }) {
  const minutes = (count) => durationText(60 * Math.round(count));
  if (!arrive) return [`Stay ${minutes(stay)}`];
  return [
    `Arrive ${clockText(route, arrive)}`,
    Math.round(wait) > 0 && `wait ${minutes(wait)}`,
    `leave ${clockText(route, leave)}`,
    hours === "unknown" ? "hours unknown" : closes && `closes ${clockText(route, closes)}`,
  ].filter(Boolean);
}

/** A stop's times, if it has any, already tell of unknown hours. */
export function matchText(match, times) {
  const how = match.how === "label" ? "" : ` · ${match.how}, ${match.similarity.toFixed(2)}`;
  const doubts = match.unconfirmed.length ? ` · not confirmed: ${match.unconfirmed.join(", ")}` : "";
  const quote = match.quote ? ` · “${match.quote}”` : "";
  return match.term + how + (match.hours === "unknown" && !times?.hours ? " · hours unknown" : "") + doubts + quote;
}

export function personLetter(index) {
  return String.fromCharCode(65 + (index % 26));
}
