// The form of weights, backends and choices for a group.

import { element, fill } from "./dom.js";

const ALTERNATIVES = 5;

// In milliseconds, so that a slider on its way does not search at each step.
const SETTLING = 80;

export class Options {
  constructor(form, backends, onChange) {
    Object.assign(this, { form, backends, fields: form.elements });
    for (const name of Object.keys(backends)) {
      for (const list of [this.fields.backend, this.fields.compare]) list.add(new Option(this.title(name), name));
    }
    this.fields.backends.hidden = Object.keys(backends).length < 2;
    this.count(1);
    this.defaults = this.values;
    form.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(onChange, SETTLING);
    });
  }

  get values() {
    return Object.fromEntries(new FormData(this.form));
  }

  /** A link may come from a server with other backends, so what a list does not offer is left at its default. */
  set values(given) {
    for (const [name, usual] of Object.entries(this.defaults)) {
      this.fields[name].value = given[name] ?? usual;
      if (this.fields[name].selectedIndex < 0) this.fields[name].value = usual;
    }
  }

  get changed() {
    return Object.fromEntries(Object.entries(this.values).filter(([name, value]) => value !== this.defaults[name]));
  }

  /** The backends to search with: one, or two to compare. */
  get chosen() {
    return [...new Set([this.values.backend, this.values.compare].filter(Boolean))];
  }

  title(name) {
    const { similarity, distance, solver, index } = this.backends[name];
    const usual = [name, "exact", "irtree"];
    const parts = [similarity, distance].filter((part) => part !== name);
    return `${name} (${[...parts, ...[solver, index].filter((part) => !usual.includes(part))].join(", ")})`;
  }

  /** Fits the choices to this many people. */
  count(people) {
    const { serve, together } = this.fields;
    together.hidden = people < 2;
    if (serve.length === people) return;
    const before = serve.value;
    const option = (size) => element("option", { value: size || "" }, size ? `Any ${size} of us` : "Everyone");
    fill(serve, Array.from({ length: people }, (_, size) => option(size)));
    serve.value = Number(before) < people ? before : "";
  }

  /** What to ask the server. */
  request(people, backend) {
    const { reach, spread, meaning, cost, serve, aggregate } = this.values;
    const weights = [reach, spread, meaning].map(Number);
    if (!weights.some(Boolean)) throw new Error("Nothing matters now. Move one of the three sliders up.");
    const group = people.length > 1 ? { aggregate, at_least: Number(serve) || null } : {};
    // With no cost named, a sentence that has an end, an order or times is a trip.
    return { people, backend, weights, cost: cost || null, top: ALTERNATIVES, diverse: true, ...group };
  }
}
