// Keeps the plan in the address, after the "#", which a browser never sends to a server.

import { newPerson } from "./plan.js";

const PERSONAL = ["at", "name", "label"];
const SLIDERS = ["reach", "spread", "meaning"];

// The address of the plan that was last read or written.
let currentHash;

const isText = (value) => typeof value === "string";
const isNumber = (value) => typeof value === "number";
const isObject = (value) => Boolean(value) && typeof value === "object";
const listOf = (isEntry) => (value) => Array.isArray(value) && value.every(isEntry);
const isTime = (value) => isText(value) && /^(now|(\d{4}-\d\d-\d\dT)?\d\d:\d\d)$/.test(value);

// A link may be cut short or edited, so only fields of the right shape are taken. The server checks their values.
const FILTERS = { where: isObject, exclude: listOf(isText), exclude_terms: listOf(isText) };
const WISH = {
  ...FILTERS,
  ...Object.fromEntries(["keyword", "prefer", "meal"].map((name) => [name, isText])),
  ...Object.fromEntries(["after", "qualities", "or_described", "kept", "held"].map((name) => [name, listOf(isText)])),
  count: (value) => Number.isInteger(value) && value > 0 && value < 100,
  stay: isNumber,
};
const OPTIONS = {
  ...FILTERS,
  ...Object.fromEntries(
    ["end", "endName", "cost", "aggregate", "backend", "unknown_hours"].map((name) => [name, isText]),
  ),
  ...Object.fromEntries(["open_at", "depart", "until"].map((name) => [name, isTime])),
  ...Object.fromEntries(["radius", "at_least"].map((name) => [name, isNumber])),
  ...Object.fromEntries(["wheelchair", "distinct"].map((name) => [name, (value) => value === true])),
  weights: listOf(isNumber),
};

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function sifted(given, checks) {
  const entries = Object.entries(isObject(given) ? given : {});
  return Object.fromEntries(entries.filter(([name, value]) => Object.hasOwn(checks, name) && checks[name](value)));
}

function listIn(text) {
  return [parsed(text) ?? []].flat();
}

/** The plan, and for each person any sentence in `q`, which is how a link is written by hand. */
export function readLink({ backends, max_people: most }) {
  currentHash = location.hash;
  const fields = new URLSearchParams(location.hash.slice(1));
  const count = Math.min(most, Math.max(1, ...["q", "wishes", "at"].map((name) => fields.getAll(name).length)));
  const people = Array.from({ length: count }, (_, index) => {
    const wishes = listIn(fields.getAll("wishes")[index]).map((wish) =>
      sifted(isText(wish) ? { keyword: wish } : wish, WISH),
    );
    const personal = Object.fromEntries(PERSONAL.map((name) => [name, fields.getAll(name)[index] ?? ""]));
    return { ...newPerson(), ...personal, wishes: wishes.filter((wish) => wish.keyword) };
  });
  const options = sifted({ ...spelledOut(fields), ...parsed(fields.get("options")) }, OPTIONS);
  // A link may come from a server with other backends.
  const offered = (name) => (Object.hasOwn(backends, name) ? name : undefined);
  const plan = {
    people,
    options: { ...options, backend: offered(options.backend) },
    refused: listIn(fields.get("not")).filter((place) => isText(place?.id) && isText(place.name)),
    compare: offered(fields.get("compare")),
    shown: Math.max(0, parseInt(fields.get("shown")) || 0),
  };
  return { plan, sentences: fields.getAll("q").slice(0, count) };
}

/** The options that a link may also give as fields of their own. */
function spelledOut(fields) {
  return {
    ...Object.fromEntries(["cost", "aggregate", "backend"].map((name) => [name, fields.get(name) || undefined])),
    weights: SLIDERS.some((name) => fields.has(name)) && SLIDERS.map((name) => Number(fields.get(name) ?? 5)),
    at_least: Number(fields.get("serve")) || undefined,
  };
}

/** Back returns to the plan before, unless this one `replaces` it. */
export function writeLink({ people, options, refused, compare, shown }, replaces = false) {
  const packed = (value) => JSON.stringify(value, (_, each) => (each?.length === 0 ? undefined : each));
  const short = (wish) => (packed(wish) === packed({ keyword: wish.keyword }) ? wish.keyword : wish);
  const used = PERSONAL.filter((name) => people.some((person) => person[name]));
  const personal = people.flatMap((person) => [
    ["wishes", packed(person.wishes.map(short)) ?? ""],
    ...used.map((name) => [name, person[name]]),
  ]);
  const general = Object.entries({ options: packed(options), not: packed(refused), compare, shown });
  const fields = new URLSearchParams([...personal, ...general.filter(([, value]) => value && value !== "{}")]);
  const hash = `#${String(fields).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
  if (replaces) history.replaceState(history.state, "", hash);
  else if (hash !== location.hash && history.state === "dialog") history.replaceState("changed", "", hash);
  else if (hash !== location.hash) history.pushState("changed", "", hash);
  currentHash = location.hash;
}

/** Gives a dialog a step of its own in the history, so that Back only closes it. A change takes that step over. */
export function closeOnBack(dialog) {
  if (history.state !== "dialog") history.pushState("dialog", "");
  dialog.addEventListener("close", () => history.state === "dialog" && history.back());
}

/** Whether the address is that of another plan than the page has. */
export function isLinkNew() {
  return location.hash !== currentHash;
}

/** Whether Back leads to an earlier plan, and not away from the page. */
export function canUndo() {
  return history.state === "changed";
}

/** Whether the link is now on the clipboard. */
export async function copyLink(invitation) {
  try {
    await navigator.clipboard.writeText(location.href);
    return true;
  } catch {
    // Browsers keep the clipboard from pages that are served without TLS.
    prompt(invitation, location.href);
    return false;
  }
}
