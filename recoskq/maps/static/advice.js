// Notes above a plan that could not be followed as it stands, each with the step that mends it.

import { step } from "./chips.js";
import { MORNING } from "./dialogs.js";
import { t } from "./language.js";
import { note } from "./messages.js";
import { dropClashingTime, unpin } from "./plan.js";
import { stopTitle, stopsOf } from "./stops.js";

export function adviceOn(page, group, answer) {
  const notes = [closedNote(page, group, answer)].filter(Boolean);
  for (const each of notes) each.classList.add("advice");
  return notes;
}

function leaveAt({ options }, depart) {
  dropClashingTime(options, { depart });
  options.depart = depart;
}

/** A plan with no time takes no heed of hours. With a time to leave, every stop is open for its visit. */
function closedNote(page, group, { now, query, kinds }) {
  if (group.route.depart || query.open_at) return null;
  const clock = now.slice(11, 16);
  const minute = 60 * Number(clock.slice(0, 2)) + Number(clock.slice(3));
  const isOver = ({ hours }) => hours?.state === "closed" && hours.open.every(([, end]) => end <= minute);
  const closed = stopsOf(group).filter(isOver);
  if (!closed.length) return null;
  const sentence = (stop) => {
    const name = stopTitle(stop, kinds);
    return stop.hours.open.length ? t("{name} has closed for today.", { name }) : t("{name} is closed today.", { name });
  };
  const ids = closed.map((stop) => stop.place.id);
  const mend = (plan) => {
    unpin(plan, ids);
    leaveAt(plan, clock < MORNING ? `${now.slice(0, 10)}T${MORNING}` : "now");
  };
  return note(
    closed.map(sentence).join(" "),
    step(t("Find open places"), () => page.change(mend)),
  );
}
