// The buttons with which a visitor changes an answer: keep a stop, refuse one, or let them all move again.

import { adviceOn } from "./advice.js";
import { button, element } from "./dom.js";
import { downloadButtons } from "./download.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { reasonForMissing, stepsForMissing } from "./next_steps.js";
import { allWishes, hold, isKept, refuse, toggleKept } from "./plan.js";
import { stopTitle } from "./stops.js";

/** The hooks of the page's `Viewer`. */
export function viewerHooks(page) {
  return {
    controlsFor: (stop, group, side) => stopControls(page, stop, group, side),
    reasonFor: (unmatched) => reasonForMissing(page, unmatched),
    stepsFor: (unmatched, answer) => stepsForMissing(page, unmatched, answer),
    adviceOn: (group, answer) => adviceOn(page, group, answer),
    actionsFor(group, side) {
      const isHeld = allWishes(page.plan).some((wish) => wish.held?.length);
      const click = () => page.change(() => {});
      return [
        downloadButtons(group.files, side),
        isHeld && button({ class: "quiet", click }, icon("swap"), t("Plan the rest afresh")),
      ];
    },
    otherPlans({ query }) {
      const click = () => {
        page.change((plan) => (plan.shown = 1), { isSameAnswer: true });
        page.refresh();
      };
      if (query.top > 1) return element("span", { class: "only" }, t("The only plan"));
      return button({ class: "quiet more", "data-key": "next 0", click }, t("Other plans"), icon("next"));
    },
    onFlip(side, shown) {
      if (side === 0) page.change((plan) => (plan.shown = shown), { isSameAnswer: true });
    },
  };
}

function stopControls(page, stop, group, side) {
  const { id } = stop.place;
  const name = stopTitle(stop, page.viewer.results[side].answer.kinds);
  // The key follows the wish, so that the focus stays with the stop that takes this one's place.
  const sameWish = group.matches.filter((match) => match.keyword === stop.matches[0].keyword);
  const key = `${side} ${stop.matches[0].keyword} ${sameWish.indexOf(stop.matches[0])}`;
  const holding = (edit) => () => {
    // The group must be the answer to the plan that it changes.
    if (!page.isAnswered) return;
    page.change((plan) => {
      hold(plan, group);
      edit(plan);
    });
  };
  const keeping = { "aria-pressed": String(isKept(page.plan, id)), click: holding((plan) => toggleKept(plan, id)) };
  const keywords = stop.matches.map((match) => match.keyword);
  const refusing = { click: holding((plan) => refuse(plan, id, name, keywords)) };
  return [
    button({ class: "quiet", "data-key": `keep ${key}`, "data-once": true, ...keeping }, icon("keep"), t("Keep")),
    button(
      { class: "quiet", "data-key": `refuse ${key}`, "data-once": true, ...refusing },
      icon("swap"),
      t("Not this one"),
    ),
  ];
}
