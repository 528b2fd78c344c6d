// Notes above a plan that could not be followed as it stands, each with the step that mends it.

import { step } from "./chips.js";
import { MORNING } from "./dialogs.js";
import { t } from "./language.js";
import { note } from "./messages.js";
import { dropClashingTime, unpin } from "./plan.js";
import { stopTitle, stopsOf } from "./stops.js";
import { clockText, durationText, onClock } from "./words.js";

// In minutes.
const LONG_WAIT = 60;

export function adviceOn(page, group, answer) {
  const notes = [closedNote(page, group, answer), waitNote(page, group.route)].filter(Boolean);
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

/** Leaving later by all the waiting up to the longest wait reaches that stop as it opens. */
function waitNote(page, route) {
  const waits = (route.timetable ?? []).map((times) => times.wait ?? 0);
  const longest = Math.max(...waits);
  if (!route.depart || longest < LONG_WAIT) return null;
  const delay = waits.slice(0, waits.indexOf(longest) + 1).reduce((all, wait) => all + wait);
  const later = onClock(route.depart, 60 * delay);
  later.setUTCMinutes(later.getUTCMinutes() - (later.getUTCMinutes() % 5));
  const depart = later.toISOString().slice(0, 16);
  return note(
    t("This plan has a wait of {time}.", { time: durationText(60 * Math.round(longest)) }),
    step(t("Leave at {time}", { time: clockText(route, depart) }), () => page.change((plan) => leaveAt(plan, depart))),
  );
}
