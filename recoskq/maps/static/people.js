// The form's people, each with wishes and a position. A click on the map moves the one last edited.

import { button, element, fill } from "./dom.js";
import { positionField, wishField } from "./fields.js";
import { personLetter } from "./words.js";

export class People {
  constructor(container, planar, onChange) {
    Object.assign(this, { container, planar, onChange, rows: [], current: null });
  }

  get values() {
    return this.rows.map((row) => ({ keywords: row.wishes.input.value.trim(), at: row.where.input.value.trim() }));
  }

  set values(people) {
    this.rows = people.map((person) => this.makeRow(person));
    this.arrange(this.rows[0]);
  }

  add(at) {
    this.rows.push(this.makeRow({ keywords: "", at }));
    this.arrange(this.rows.at(-1));
    this.current.wishes.input.focus();
    this.onChange();
  }

  remove(row) {
    this.rows = this.rows.filter((other) => other !== row);
    this.arrange(this.rows.at(-1));
    this.current.wishes.input.focus();
    this.onChange();
  }

  move(at, index = this.rows.indexOf(this.current)) {
    this.rows[index].where.input.value = at;
    this.select(this.rows[index]);
    this.onChange();
  }

  /** Gives a position to whoever typed the name that a message quotes. */
  place(message, at) {
    const index = this.rows.findIndex(({ where }) => message.includes(`'${where.input.value.trim()}'`));
    this.move(at, index < 0 ? undefined : index);
  }

  /** Puts a wish in place of a keyword, for everyone who has it. If nobody has, it is added. */
  wish(wish, keyword = null) {
    const literal = keyword?.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const pattern = keyword && new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "giu");
    const having = this.rows.filter(({ wishes }) => pattern && wishes.input.value.search(pattern) >= 0);
    for (const { input } of having.map((row) => row.wishes)) input.value = input.value.replace(pattern, () => wish);
    const { input } = this.current.wishes;
    if (!having.length) input.value = [input.value.replace(/[,\s]+$/, ""), wish].filter(Boolean).join(", ");
    input.focus({ preventScroll: true });
    this.onChange();
  }

  makeRow({ keywords, at }) {
    const row = {
      pin: element("span", { class: "pin person", "aria-hidden": "true" }),
      wishes: wishField(keywords, this.onChange),
      where: positionField(at, this.planar, this.onChange),
      remover: button({ class: "quiet remove", click: () => this.remove(row) }, "×"),
    };
    const attributes = { class: "asker", focusin: () => this.select(row), click: () => this.select(row) };
    row.node = element("div", attributes, row.wishes.node, row.remover, row.pin, row.where.node);
    return row;
  }

  arrange(current) {
    const several = this.rows.length > 1;
    this.rows.forEach((row, index) => {
      const whose = several ? ` of person ${personLetter(index)}` : "";
      row.pin.textContent = several ? personLetter(index) : "";
      row.wishes.input.setAttribute("aria-label", `Wishes${whose}`);
      row.where.input.setAttribute("aria-label", `Position${whose}`);
      row.remover.setAttribute("aria-label", `Remove person ${personLetter(index)}`);
      row.remover.hidden = !several;
    });
    fill(this.container, this.rows.map((row) => row.node));
    this.select(current);
  }

  select(current) {
    if (!this.rows.includes(current)) return;
    this.current = current;
    for (const row of this.rows) row.node.classList.toggle("current", row === current && this.rows.length > 1);
  }
}
