// A text field that offers choices below it as one types.

import { latestOnly } from "./api.js";
import { element, fill } from "./dom.js";
import { t } from "./language.js";

let fields = 0;

export class Combobox {
  /** `choicesFor(text, signal)` gives objects with a `label` to show, perhaps a line `about` it, and the field's new `text`. */
  constructor(attributes, choicesFor, onChoice) {
    const id = `completions-${fields++}`;
    Object.assign(this, { choicesFor, onChoice, choices: [], active: -1 });
    // The field keeps the focus during a click on a choice, since losing it closes the list.
    const keepFocus = (event) => event.preventDefault();
    this.list = element("ul", {
      id,
      role: "listbox",
      "aria-label": t("Completions"),
      hidden: true,
      mousedown: keepFocus,
    });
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
    this.node = element("div", { class: "combobox" }, this.input, this.list);
  }

  complete = latestOnly(
    async (signal, text) => {
      const choices = text.trim() ? await this.choicesFor(text, signal) : [];
      if (!signal.aborted) this.offer(choices);
    },
    () => this.offer([]),
  );

  close() {
    this.complete("");
  }

  offer(choices, active = -1) {
    Object.assign(this, { choices, active });
    const options = choices.map((choice, index) => {
      const attributes = { id: `${this.list.id}-${index}`, role: "option", "aria-selected": String(index === active) };
      const about = choice.about && element("small", {}, choice.about);
      return element("li", { ...attributes, click: (event) => this.choose(choice, event) }, choice.label, about);
    });
    fill(this.list, options).hidden = choices.length === 0;
    this.input.setAttribute("aria-expanded", String(choices.length > 0));
    this.input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    options[active]?.scrollIntoView({ block: "nearest" });
  }

  choose(choice, event) {
    event.preventDefault();
    this.input.value = choice.text;
    this.close();
    this.onChoice(choice);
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
      // The first Escape closes only the list, and not a dialog around it.
      if (count && event.key === "Escape") event.preventDefault();
      this.close();
    }
  }
}
