// The switches for the whole plan, and the chips of its conditions.

import { conditionChip } from "./chips.js";
import { conditionsOfPlan } from "./conditions.js";
import { editTimes } from "./dialogs.js";
import { button, element, fill, redrawIfChanged } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { dropClashingTime } from "./plan.js";

export class Toolbar {
  constructor(container, page) {
    const { info } = page;
    const tool = (name, text, click, more = {}) => button({ class: "quiet", click, ...more }, icon(name), text);
    const flipping = (name, value) => () =>
      page.change(({ options }) => {
        options[name] = options[name] === value ? undefined : value;
        dropClashingTime(options, { [name]: options[name] });
      });
    this.page = page;
    this.open = tool("clock", t("Open now"), flipping("open_at", "now"), { hidden: !info.has_hours });
    this.wheelchair = tool("wheelchair", t("Wheelchair"), flipping("wheelchair", true), { hidden: !info.wheelchair });
    this.friend = tool("friend", t("Add a friend"), () => page.addFriend(), { "data-once": true });
    this.chips = element("ul", { class: "chips conditions" });
    const times = tool("end", t("Time, end"), () => editTimes(page), { "aria-haspopup": "dialog" });
    fill(container, element("div", { class: "tools" }, this.open, this.wheelchair, times, this.friend), this.chips);
  }

  show(plan) {
    const { page } = this;
    this.open.setAttribute("aria-pressed", String(plan.options.open_at === "now"));
    this.wheelchair.setAttribute("aria-pressed", String(Boolean(plan.options.wheelchair)));
    this.friend.hidden = plan.people.length >= page.info.max_people;
    // Data that has no switch for a condition may still get it from a link or a sentence.
    const hasAllSwitches = page.info.has_hours && page.info.wheelchair;
    const conditions = () =>
      conditionsOfPlan(page.plan, page.info.planar).filter((each) => !(each.hasSwitch && hasAllSwitches));
    const chips = conditions().map(({ text, isTiming }, key) =>
      conditionChip(text, {
        key,
        onEdit: isTiming && (() => editTimes(page)),
        onRemove: () => page.change(conditions()[key].drop),
      }),
    );
    redrawIfChanged(this.chips, chips);
  }
}
