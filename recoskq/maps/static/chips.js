// What was understood, as chips: a tap on the words edits one, and its cross removes it.

import { conditionsOfWish } from "./conditions.js";
import { button, element } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { durationText } from "./words.js";

/** A button that removes something. The second click of a double-click is then not given to whatever moves under it. */
export function remover(label, key, click) {
  const attributes = { class: "quiet square", "aria-label": label, "data-key": key, "data-once": true, click };
  return button(attributes, icon("close"));
}

export function ignoreSecondClicks() {
  let isGuarded = false;
  const check = (event) => {
    if (event.detail < 2) {
      isGuarded = Boolean(event.target.closest("[data-once]"));
    } else if (isGuarded) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", check, { capture: true });
  addEventListener("popstate", () => (isGuarded = false));
}

export function wishChip(wish, { key, isMissing, onEdit, onRemove }) {
  const details = [
    ...conditionsOfWish(wish).map((condition) => condition.text),
    wish.after?.length && t("after {wishes}", { wishes: wish.after.join(", ") }),
    wish.stay >= 0 && durationText(60 * wish.stay),
    isMissing && t("missing"),
  ].filter(Boolean);
  const words = [
    wish.count > 1 && `${wish.count} × `,
    wish.keyword,
    details.length > 0 && [" ", element("small", {}, details.join(" · "))],
  ];
  return element(
    "li",
    { class: isMissing ? "chip wish missing" : "chip wish" },
    button({ "data-key": `edit ${key}`, "aria-haspopup": "dialog", click: onEdit }, words),
    remover(t("Remove {what}", { what: wish.keyword }), `remove ${key}`, onRemove),
  );
}

/** Without `onEdit`, there is nothing to change in it. */
export function conditionChip(text, { key, onEdit, onRemove }) {
  const words = onEdit
    ? button({ "data-key": `edit ${key}`, "aria-haspopup": "dialog", click: onEdit }, text)
    : element("span", {}, text);
  return element(
    "li",
    { class: "chip" },
    words,
    remover(t("Remove {what}", { what: text }), `remove ${key}`, onRemove),
  );
}

/** A button that takes the next step. */
export function step(label, click, about = "") {
  return button({ class: "step", "data-once": true, click }, label, about && [" ", element("small", {}, about)]);
}
