// Asks the server for the answer to a plan.

import { post } from "./api.js";
import { allWishes, hold, requestOf } from "./plan.js";

/** With a time at which to be open, a wish gets a place of unknown hours only if none is known to be open. */
export async function answerTo(plan, positions, backend, info, signal) {
  const indexes = [...plan.people.keys()].filter((index) => plan.people[index].wishes.length);
  const ask = async (asked) => {
    const answer = await post("guide", requestOf(asked, positions, backend, info), signal);
    for (const { people } of [answer, ...answer.alternatives])
      people.forEach((person, number) => (person.index = indexes[number]));
    return answer;
  };
  if (!plan.options.open_at || plan.options.unknown_hours || !info.has_hours) return ask(plan);
  const certain = await ask({ ...plan, options: { ...plan.options, unknown_hours: "drop" } });
  if (!certain.unmatched.length && certain.people.every((person) => person.served)) return certain;
  const fuller = await ask(holdingAlso(plan, certain));
  return fuller.matches.length > certain.matches.length || !certain.route ? fuller : certain;
}

/** A copy of the plan that holds a group's stops beside those that it held already. */
function holdingAlso(plan, group) {
  const copy = structuredClone(plan);
  hold(copy, group);
  const before = allWishes(plan);
  allWishes(copy).forEach((wish, number) => {
    wish.held = [...new Set([...(before[number].held ?? []), ...(wish.held ?? [])])];
  });
  return copy;
}
