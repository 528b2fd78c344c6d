// A field for wishes, which completes the one being typed.

import { get, latestOnly } from "./api.js";
import { element, fill } from "./dom.js";

let fields = 0;

export class WishField {
  constructor(value, onChoice) {
    const id = `completions-${fields++}`;
    Object.assign(this, { onChoice, choices: [], active: -1 });
    this.list = element("ul", { id, role: "listbox", "aria-label": "Completions", hidden: true });
    this.input = element("input", {
      value,
      role: "combobox",
      placeholder: "What do you wish for?",
      maxlength: 1000,
      autocomplete: "off",
      autocapitalize: "none",
      enterkeyhint: "search",
      "aria-autocomplete": "list",
      "aria-controls": id,
      "aria-expanded": "false",
      input: () => this.complete(this.input.value),
      keydown: (event) => this.onKey(event),
      blur: () => this.close(),
    });
    this.node = element("div", { class: "wishes" }, this.input, this.list);
  }

  /** Completes the text after the last comma, or failing that its last word. */
  complete = latestOnly(async (signal, text) => {
    for (const tail of new Set([text.split(/[,;]/).at(-1).trimStart(), text.split(/[,;\s]/).at(-1)])) {
      const { completions } = tail ? await get("complete", { text: tail.slice(0, 200) }, signal) : { completions: [] };
      const head = text.slice(0, text.length - tail.length);
      if (completions.length) return this.offer(completions.map((label) => ({ label, text: head + label })));
    }
    this.offer([]);
  });

  close() {
    this.complete("");
  }

  offer(choices, active = -1) {
    Object.assign(this, { choices, active });
    const options = choices.map((choice, index) => {
      const attributes = { id: `${this.list.id}-${index}`, role: "option", "aria-selected": String(index === active) };
      // On mousedown, since a click comes only after the field has lost the focus and closed the list.
      return element("li", { ...attributes, mousedown: (event) => this.choose(choice, event) }, choice.label);
    });
    fill(this.list, options).hidden = choices.length === 0;
    this.input.setAttribute("aria-expanded", String(choices.length > 0));
    this.input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  choose(choice, event) {
    event.preventDefault();
    this.input.value = `${choice.text}, `;
    this.close();
    this.onChoice();
  }

  onKey(event) {
    const count = this.choices.length;
    if (event.isComposing) return;
    if (count && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      event.preventDefault();
      const next = event.key === "ArrowDown" ? this.active + 1 : Math.max(this.active, 0) - 1;
      this.offer(this.choices, (next + count) % count);
    } else if (event.key === "Enter" && this.active >= 0) {
      this.choose(this.choices[this.active], event);
    } else if (event.key === "Enter" || event.key === "Escape") {
      this.close();
    }
  }
}
