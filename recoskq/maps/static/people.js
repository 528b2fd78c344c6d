// The form's people, each with a field for wishes, the chips of those understood, and a position.

import { remover, wishChip } from "./chips.js";
import { editWish } from "./dialogs.js";
import { button, element, fill, redrawIfChanged } from "./dom.js";
import { positionField, wishField } from "./fields.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { personColour } from "./map.js";
import { rename } from "./plan.js";
import { useLocation } from "./whereabouts.js";
import { personLetter } from "./words.js";

export function nameOf(plan, index) {
  return plan.people[index].name || personLetter(index);
}

export class People {
  constructor(container, page, planar) {
    Object.assign(this, { container, page, planar, rows: [] });
  }

  /** `missing` has the keywords that got no place. */
  show(plan, missing) {
    while (this.rows.length > plan.people.length) this.rows.pop().node.remove();
    while (this.rows.length < plan.people.length) this.rows.push(new PersonRow(this));
    this.rows.forEach((row, index) => row.show(plan, index, missing));
  }

  /** Takes positions and names that were typed but not yet entered. */
  commit() {
    for (const row of this.rows) row.commit();
  }

  remove(index) {
    this.rows.splice(index, 1)[0].node.remove();
    this.page.change((plan) => plan.people.splice(index, 1));
    this.rows[Math.max(0, index - 1)].node.focus();
  }
}

class PersonRow {
  constructor(people) {
    const { page, planar } = people;
    Object.assign(this, { page, shown: {} });
    const submitting = (action) => (event) => {
      event.preventDefault();
      action();
    };
    this.wishes = wishField({}, () => this.ask());
    const placeholder = planar ? t("A place, or x, y") : t("Where are you?");
    const whereAttributes = { placeholder, focusout: () => this.commit(), focus: ({ target }) => target.select() };
    this.where = positionField(whereAttributes, ({ at, label }) => this.move(at, label));
    this.name = element("input", { class: "name", maxlength: 40, placeholder: t("Name"), change: () => this.commit() });
    this.pin = element("span", { "aria-hidden": "true" });
    this.remover = remover("", null, () => people.remove(this.index));
    this.heading = element("div", { class: "row heading" }, this.name, this.remover);
    this.chips = element("ul", { class: "chips" });
    this.found = element("div", { class: "found", "aria-live": "polite" });
    const locating = { class: "quiet square", title: t("Use my location"), "aria-label": t("Use my location") };
    const locator = !planar && button({ ...locating, click: () => useLocation(page, this) }, icon("locate"));
    this.node = element(
      "div",
      { class: "asker", role: "group", tabindex: -1 },
      this.heading,
      element(
        "form",
        { class: "row wishes", submit: submitting(() => this.ask()) },
        this.wishes.node,
        element("button", { class: "primary" }, t("Search")),
      ),
      this.chips,
      element(
        "form",
        { class: "row where", submit: submitting(() => this.commit()) },
        this.pin,
        this.where.node,
        locator,
      ),
      this.found,
    );
    people.container.append(this.node);
  }

  async ask() {
    const { input } = this.wishes;
    const sentence = input.value;
    this.wishes.close();
    this.commit();
    if (!sentence.trim()) return input.focus();
    if (!(await this.page.ask(this, sentence))) return;
    if (input.value === sentence) input.value = "";
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
  }

  commit() {
    const [where, name] = [this.where.input.value.trim(), this.name.value.trim()];
    if (!this.node.isConnected) return;
    if (name !== this.shown.name)
      this.page.change((plan) => (plan.people[this.index].name = name), { isSameAnswer: true });
    if (where !== this.shown.where) this.move(where);
  }

  move(at, label = "") {
    this.page.move(this.index, at, label === at ? "" : label);
  }

  show(plan, index, missing) {
    const [person, several, name] = [plan.people[index], plan.people.length > 1, nameOf(plan, index)];
    const values = { where: person.label || person.at, name: person.name };
    // What the visitor is typing stays, unless the plan has changed that very field.
    if (values.where !== this.shown.where) this.where.input.value = values.where;
    if (values.name !== this.shown.name) this.name.value = values.name;
    Object.assign(this, { index, shown: values });
    const label = (node, text) => node.setAttribute("aria-label", text);
    label(this.node, several ? name : t("You"));
    label(this.wishes.input, several ? t("Wishes of {name}", { name }) : t("Wishes"));
    label(this.where.input, several ? t("Position of {name}", { name }) : t("Position"));
    label(this.name, t("Name of {name}", { name: personLetter(index) }));
    label(this.remover, t("Remove {what}", { what: name }));
    this.wishes.input.placeholder = person.wishes.length ? t("Add a wish") : t("What do you wish for?");
    this.node.classList.toggle("several", several);
    this.heading.hidden = !several;
    this.pin.className = `pin person ${personColour(index)}`;
    fill(this.pin, several && personLetter(index));
    const chips = person.wishes.map((wish, number) =>
      wishChip(wish, {
        key: number,
        isMissing: missing.includes(wish.keyword),
        onEdit: () => editWish(this.page, this.index, number),
        onRemove: () => this.page.change(({ people }) => rename(people[this.index], people[this.index].wishes[number])),
      }),
    );
    redrawIfChanged(this.chips, chips);
  }
}
