// How the numbers and codes of an answer read.

const REASONS = {
  unknown: "is not a word that this search knows",
  absent: "has no match in this data",
  filtered: "matches only places that the filters leave out",
  unreachable: "matches no place that can be reached",
  too_few: "matches too few different places",
};

export function reasonText(reason) {
  return REASONS[reason] ?? reason;
}

export function placeTitle(place) {
  return place.name ?? `Unnamed (${place.id})`;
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

export function matchText(match) {
  const how = match.how === "label" ? "" : ` · ${match.how}, ${match.similarity.toFixed(2)}`;
  return match.term + how + (match.hours === "unknown" ? " · hours unknown" : "");
}

export function personLetter(index) {
  return String.fromCharCode(65 + (index % 26));
}
