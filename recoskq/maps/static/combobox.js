// A text field that offers choices below it as one types.

import { latestOnly } from "./api.js";
import { element, fill } from "./dom.js";

let fields = 0;

export class Combobox {
  /** `choicesFor(text, signal)` gives objects with a `label` to show, perhaps a line `about` it, and the field's new `text`. */
  constructor(name, attributes, choicesFor, onChoice) {
    const id = `completions-${fields++}`;
    Object.assign(this, { choicesFor, onChoice, choices: [], active: -1 });
    this.list = element("ul", { id, role: "listbox", "aria-label": "Completions", hidden: true });
    this.input = element("input", {
      ...attributes,
      role: "combobox",
      autocomplete: "off",
      enterkeyhint: "search",
      "aria-autocomplete": "list",
      "aria-controls": id,
      "aria-expanded": "false",
      input: () => this.complete(this.input.value),
      keydown: (event) => this.onKey(event),
      blur: () => this.close(),
    });
    this.node = element("div", { class: `combobox ${name}` }, this.input, this.list);
  }

  complete = latestOnly(async (signal, text) => this.offer(text.trim() ? await this.choicesFor(text, signal) : []));

  close() {
    this.complete("");
  }

  offer(choices, active = -1) {
    Object.assign(this, { choices, active });
    const options = choices.map((choice, index) => {
      const attributes = { id: `${this.list.id}-${index}`, role: "option", "aria-selected": String(index === active) };
      const about = choice.about ? [element("small", {}, choice.about)] : [];
      // On mousedown, since a click comes only after the field has lost the focus and closed the list.
      return element("li", { ...attributes, mousedown: (event) => this.choose(choice, event) }, choice.label, ...about);
    });
    fill(this.list, options).hidden = choices.length === 0;
    this.input.setAttribute("aria-expanded", String(choices.length > 0));
    this.input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  choose(choice, event) {
    event.preventDefault();
    this.input.value = choice.text;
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
