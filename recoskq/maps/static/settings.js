// The settings that most visitors never open: the weights, the cost, fairness in a group, and the backends.

import { element, fill } from "./dom.js";
import { t } from "./language.js";

const USUAL_WEIGHTS = [5, 5, 5];

const COSTS = [
  ["", t("What suits the wishes")],
  ["route", t("The whole walk")],
  ["type1", t("The farthest stop")],
  ["type3", t("The nearest stop")],
  ["type4:phi1=1", t("The way to every stop")],
  ["type2", t("Only the worst part")],
];

export function backendTitle({ backends }, name) {
  const { similarity, distance, solver, index } = backends[name];
  const usual = [name, "exact", "irtree"];
  const parts = [similarity, distance].filter((part) => part !== name);
  return `${name} (${[...parts, ...[solver, index].filter((part) => !usual.includes(part))].join(", ")})`;
}

function entries(choices) {
  return choices.map(([value, text]) => element("option", { value }, text));
}

export class Settings {
  constructor(container, page) {
    const { info } = page;
    const menu = (choices, edit) =>
      element(
        "select",
        { change: ({ target }) => page.change((plan) => edit(plan, target.value || undefined)) },
        entries(choices),
      );
    const field = (text, control) => element("label", { class: "field" }, element("span", {}, text), control);
    const backends = Object.keys(info.backends).map((name) => [name, backendTitle(info, name)]);
    this.page = page;
    this.sliders = USUAL_WEIGHTS.map(() =>
      element("input", { type: "range", min: 0, max: 10, change: ({ target }) => this.weigh(target) }),
    );
    this.menus = {
      cost: menu(COSTS, ({ options }, value) => (options.cost = value)),
      serve: menu([], ({ options }, value) => (options.at_least = value && Number(value))),
      aggregate: menu(
        [
          ["", t("The farthest person")],
          ["mean", t("The average person")],
        ],
        ({ options }, value) => (options.aggregate = value),
      ),
      backend: menu(backends, ({ options }, value) => (options.backend = value)),
      compare: menu([["", t("Nothing")], ...backends], (plan, value) => (plan.compare = value)),
    };
    const { cost, serve, aggregate, backend, compare } = this.menus;
    this.together = element("div", {}, field(t("Serve"), serve), field(t("Be fair to"), aggregate));
    fill(
      container,
      element("summary", {}, t("Search settings")),
      [t("Near me"), t("Close together"), t("Right meaning")].map((text, part) => field(text, this.sliders[part])),
      field(t("Count"), cost),
      this.together,
      backends.length > 1 && [field(t("Search with"), backend), field(t("Compare with"), compare)],
    );
  }

  weigh(moved) {
    // Something has to matter.
    if (this.sliders.every((slider) => slider.valueAsNumber === 0)) moved.value = 1;
    this.page.change(({ options }) => (options.weights = this.sliders.map((slider) => slider.valueAsNumber)));
  }

  show({ people, options, compare }) {
    const { menus, page } = this;
    this.sliders.forEach((slider, part) => (slider.value = (options.weights ?? USUAL_WEIGHTS)[part]));
    this.together.hidden = people.length < 2;
    const sizes = people.map((_, count) => (count ? [count, t("Any {count} of us", { count })] : ["", t("Everyone")]));
    if (menus.serve.length !== sizes.length) fill(menus.serve, entries(sizes));
    const values = {
      cost: options.cost,
      serve: options.at_least,
      aggregate: options.aggregate,
      backend: page.backends[0],
      compare,
    };
    for (const [name, value] of Object.entries(values)) {
      menus[name].value = value ?? "";
      if (menus[name].selectedIndex < 0) menus[name].value = "";
    }
  }
}
