// The plan: all that the visitor has asked for, the edits to it, and the request that it makes.
//
// A plan has `people`, `options`, the `refused` places, the backend to `compare` with, and the group that is `shown`.
// Wishes and options have the API's fields. A wish also lists the ids of places that the visitor has `kept`, and of those
// that are only `held` while another stop changes. The options also have `wheelchair`, and an `endName` to show.

const ALTERNATIVES = 5;

// The metres that a minute of waiting is worth, as in a sentence with times. Without it, a short walk may wait for hours.
const MINUTE_COST = 20;

export function newPerson(at = "") {
  return { name: "", at, label: "", wishes: [] };
}

export function allWishes(plan) {
  return plan.people.flatMap((person) => person.wishes);
}

function isSameWord(one, other) {
  const plain = (text) =>
    text
      .normalize("NFD")
      .replace(/\p{Diacritic}/gu, "")
      .toLowerCase();
  return plain(one) === plain(other);
}

/** Adds what a sentence asks for. A wish replaces an older one with its keyword, and refusals add up. */
export function addQuery(plan, index, { keywords, ...options }) {
  const person = plan.people[index];
  const older = person.wishes.filter((wish) => !keywords.some(({ keyword }) => isSameWord(keyword, wish.keyword)));
  person.wishes = [...older, ...keywords];
  dropClashingTime(plan.options, options);
  for (const [name, value] of Object.entries(options)) {
    const addsUp = name.startsWith("exclude");
    if (name !== "minute_cost")
      plan.options[name] = addsUp ? [...new Set([...(plan.options[name] ?? []), ...value])] : value;
  }
  if (options.end) delete plan.options.endName;
}

/** A time to leave and "open now" contradict each other, so the one that is `given` replaces the other. */
export function dropClashingTime(options, given) {
  if (given.depart && options.open_at === "now") delete options.open_at;
  if (given.open_at === "now" && options.depart !== "now") delete options.depart;
}

/** Gives a wish another keyword, or with none removes it. The wishes that come after it follow suit. */
export function rename(person, wish, keyword = null) {
  const others = person.wishes.filter((other) => other !== wish);
  const isLast = !others.some((other) => other.keyword === wish.keyword);
  const standIns = keyword ? [keyword] : (wish.after ?? []);
  for (const other of isLast ? others.filter(({ after }) => after) : []) {
    other.after = other.after.flatMap((earlier) => (isSameWord(earlier, wish.keyword) ? standIns : [earlier]));
  }
  if (keyword) Object.assign(wish, { keyword, kept: [] });
  else person.wishes = others;
}

export function release(plan) {
  for (const wish of allWishes(plan)) delete wish.held;
}

export function unpin(plan, ids) {
  for (const wish of allWishes(plan)) {
    for (const list of ["kept", "held"]) wish[list] &&= wish[list].filter((id) => !ids.includes(id));
  }
}

/** Holds every stop of a group where it is. Its people know their `index` in the plan. */
export function hold(plan, group) {
  release(plan);
  for (const { index, matches } of group.people) {
    const left = [...matches];
    const take = (wish, isWanted) => {
      const at = left.findIndex(({ keyword, place }) => keyword === wish.keyword.trim() && isWanted(place.id));
      return at < 0 ? [] : [left.splice(at, 1)[0].place.id];
    };
    const { wishes } = plan.people[index];
    for (const wish of wishes) for (const kept of wish.kept ?? []) take(wish, (id) => id === kept);
    for (const wish of wishes) {
      const free = Array.from({ length: (wish.count ?? 1) - (wish.kept?.length ?? 0) });
      wish.held = free.flatMap(() => take(wish, () => true));
    }
  }
}

export function isKept(plan, id) {
  return allWishes(plan).some((wish) => wish.kept?.includes(id));
}

/** Keeps a place that is held, or goes back to only holding one that is kept. */
export function toggleKept(plan, id) {
  const [from, to] = isKept(plan, id) ? ["kept", "held"] : ["held", "kept"];
  for (const wish of allWishes(plan).filter((each) => each[from]?.includes(id))) {
    wish[from] = wish[from].filter((other) => other !== id);
    wish[to] = [...(wish[to] ?? []), id];
  }
}

/** `keywords` are those of the wishes that the place served. */
export function refuse(plan, id, name, keywords) {
  unpin(plan, [id]);
  plan.refused.push({ id, name, keywords });
}

/** What to ask the server. Those who have no wish yet are left out. `positions` has everyone's. */
export function requestOf(plan, positions, backend, info) {
  const people = plan.people
    .map(({ wishes }, index) => ({ keywords: wishes.flatMap(pinnedWishes), at: positions[index].join(",") }))
    .filter((person) => person.keywords.length);
  const { wheelchair, endName, ...options } = plan.options;
  const isTimed = options.depart || options.until;
  return {
    ...options,
    people,
    backend,
    // Alternatives take most of a search's time, so they are sought only once the visitor asks for one.
    ...(plan.shown > 0 && { top: ALTERNATIVES, diverse: true }),
    exclude: [...(options.exclude ?? []), ...plan.refused.map((place) => place.id)],
    where: wheelchair ? { ...options.where, ...info.wheelchair } : options.where,
    // Only the cost of a trip, which is then the default, keeps to an end and to times.
    cost: isTimed || options.end ? null : options.cost,
    minute_cost: isTimed ? MINUTE_COST : null,
    unknown_hours: isTimed || options.open_at ? options.unknown_hours : null,
    at_least: options.at_least < people.length ? options.at_least : null,
  };
}

/** A pin serves one place, so a wish for several becomes one for each pin, and one for the rest. */
function pinnedWishes({ kept = [], held = [], count = 1, ...fields }) {
  const pins = [...kept, ...held].slice(0, count);
  const rest = { ...fields, count: count - pins.length, exclude: [...(fields.exclude ?? []), ...pins] };
  return [...pins.map((place) => ({ ...fields, exclude: null, place })), ...(rest.count ? [rest] : [])];
}
