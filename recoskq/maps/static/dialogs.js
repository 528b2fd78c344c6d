// The dialogs that edit one wish, and the times and the end of the walk.

import { conditionsOfWish } from "./conditions.js";
import { button, element, fill } from "./dom.js";
import { positionField } from "./fields.js";
import { t } from "./language.js";
import { closeOnBack } from "./link.js";
import { positionProblem } from "./messages.js";
import { rename } from "./plan.js";

// When sights are open, for a day that has a deadline but no time to leave.
export const MORNING = "10:00";

/** `onDone(close)` must close it before changing the plan, so that the focus can go back to where it was. */
function openDialog(title, fields, onDone) {
  const close = () => dialog.close();
  const submit = (event) => {
    event.preventDefault();
    onDone(close);
  };
  const buttons = [
    button({ class: "quiet", click: close }, t("Cancel")),
    element("button", { class: "primary" }, t("Done")),
  ];
  const form = element("form", { submit }, element("h2", {}, title), fields, element("footer", {}, buttons));
  const dialog = element("dialog", { "aria-label": title, close: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  closeOnBack(dialog);
  return form;
}

function labelled(text, control) {
  return element("label", { class: "field" }, element("span", {}, text), control);
}

function tickBox(text, checked) {
  const input = element("input", { type: "checkbox", checked });
  return { input, node: element("label", { class: "tick" }, input, text) };
}

function menu(choices, chosen) {
  return element(
    "select",
    {},
    choices.map(([value, text]) => element("option", { value, selected: value === chosen }, text)),
  );
}

export function editWish(page, index, number) {
  const { wishes } = page.plan.people[index];
  const wish = wishes[number];
  const keyword = element("input", {
    value: wish.keyword,
    required: true,
    pattern: ".*\\S.*",
    maxlength: 200,
    autocapitalize: "none",
  });
  const count = element("input", { type: "number", value: wish.count ?? 1, min: 1, max: 32, required: true });
  const stay = element("input", {
    type: "number",
    value: wish.stay,
    min: 0,
    max: 1440,
    step: "any",
    placeholder: t("As usual"),
  });
  const earlier = wish.after?.join(", ") ?? "";
  const others = wishes.filter((other) => other.keyword !== wish.keyword && !isAfter(wishes, other, wish.keyword));
  const orders = [...new Set([earlier, ...others.map((other) => other.keyword)])].filter(Boolean);
  const after = menu([["", t("Any order")], ...orders.map((text) => [text, text])], earlier);
  const conditions = conditionsOfWish(wish).map((condition) => ({ ...condition, ...tickBox(condition.text, true) }));
  const fields = [
    labelled(t("Wish"), keyword),
    labelled(t("How many places"), count),
    labelled(t("Minutes there"), stay),
    orders.length > 0 && labelled(t("After"), after),
    conditions.map((condition) => condition.node),
  ];
  openDialog(t("Change this wish"), fields, (close) => {
    close();
    page.change(({ people }) => {
      const edited = people[index].wishes[number];
      if (keyword.value.trim() !== edited.keyword) rename(people[index], edited, keyword.value.trim());
      edited.count = count.valueAsNumber > 1 ? count.valueAsNumber : undefined;
      edited.stay = stay.value ? stay.valueAsNumber : undefined;
      if (after.value !== earlier) edited.after = after.value ? [after.value] : [];
      for (const { input, drop } of conditions) if (!input.checked) drop(edited);
    });
  });
}

/** Whether a wish comes after the keyword, also by way of others. Putting it first would then make a circle. */
function isAfter(wishes, wish, keyword) {
  const rest = wishes.filter((other) => other !== wish);
  const leadsThere = (other) => wish.after.includes(other.keyword) && isAfter(rest, other, keyword);
  return Boolean(wish.after) && (wish.after.includes(keyword) || rest.some(leadsThere));
}

export function editTimes(page) {
  const [times, end] = [timeFields(page), endFields(page)];
  const form = openDialog(t("Times and end"), [times.nodes, end.nodes], async (close) => {
    const ending = await end.values(() => form.requestSubmit());
    if (!ending) return;
    close();
    page.change((plan) => Object.assign(plan.options, times.values(), ending));
  });
}

function timeFields({ plan: { options }, info, today }) {
  const dated = [options.depart, options.open_at, options.until].find((time) => time?.includes("T"));
  const clockOf = (time) => (time === "now" ? "" : time?.slice(-5));
  const day = element("input", { type: "date", value: dated?.slice(0, 10) ?? today, required: true });
  const [open, depart, until] = [options.open_at, options.depart, options.until].map((time) =>
    element("input", { type: "time", value: clockOf(time) }),
  );
  const now = tickBox(t("Leave now"), options.depart === "now");
  const known = tickBox(t("Only places whose hours are known"), options.unknown_hours === "drop");
  depart.addEventListener("input", () => (now.input.checked = false));
  now.input.addEventListener("change", () => (depart.value = ""));
  const values = () => {
    const on = (clock) => (clock ? `${day.value}T${clock}` : undefined);
    const start = depart.value || (until.value && day.value !== today && MORNING);
    const leaving = now.input.checked ? "now" : on(start);
    return {
      open_at: on(open.value) ?? (options.open_at === "now" && !leaving ? "now" : undefined),
      depart: leaving,
      // A time alone is the next one after the departure, so it may be after midnight.
      until: until.value || undefined,
      unknown_hours: known.input.checked ? "drop" : undefined,
    };
  };
  const nodes = [
    labelled(t("Day"), day),
    labelled(t("Leave at"), depart),
    now.node,
    labelled(t("Be done by"), until),
    info.has_hours && [labelled(t("All open at"), open), known.node],
  ];
  return { nodes, values };
}

function endFields({ plan: { options }, positions }) {
  const isNamed = options.end && options.end !== "start";
  const kind = menu(
    [
      ["", t("At the last stop")],
      ["start", t("Back at the start")],
      ["place", t("At a place")],
    ],
    isNamed ? "place" : (options.end ?? ""),
  );
  // The field shows a name, and `chosen` has what that name stands for.
  let chosen = { name: isNamed ? (options.endName ?? options.end.replace("nearest:", "")) : "", at: options.end };
  const place = positionField(
    { value: chosen.name, "aria-label": t("Place to end at"), placeholder: t("Place to end at") },
    ({ label, at }) => (chosen = { name: label, at }),
  );
  const problem = element("div", { role: "alert" });
  const adapt = () => {
    place.input.required = kind.value === "place";
    place.node.hidden = problem.hidden = !place.input.required;
  };
  kind.addEventListener("change", adapt);
  adapt();
  /** Null if the place is not found. The visitor's choice among those offered is then submitted `again`. */
  const values = async (again) => {
    const text = place.input.value.trim();
    if (kind.value !== "place") return { end: kind.value || undefined, endName: undefined };
    if (text === chosen.name) return { end: chosen.at, endName: text };
    try {
      return { end: text, endName: (await positions.find(text)).name ?? undefined };
    } catch (error) {
      const choose = (choice) => {
        place.input.value = (chosen = choice).name;
        again();
      };
      fill(problem, positionProblem(text, error, choose));
      return null;
    }
  };
  return { nodes: [labelled(t("End"), kind), place.node, problem], values };
}
