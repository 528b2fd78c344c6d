// Leads a participant from the welcome, through their comparisons, to the thanks.

import { element, fill } from "../static/dom.js";
import { Side, titleOf } from "./side.js";

const CHOICE_KEYS = { a: "a", n: "same", b: "b" };

const byId = (id) => document.getElementById(id);
const form = byId("trial");
let study, token, trial, sides, rated, shownAt, isBusy;

async function call(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, post).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  throw new Error(reply?.detail ?? "The server cannot be reached. Nothing is lost: try again in a moment.");
}

/** Runs one step at a time. If it fails, the page stays as it is, so that the step can be tried again. */
async function attempt(step) {
  if (isBusy) return;
  isBusy = true;
  fill(byId("problem"));
  try {
    await step();
  } catch (error) {
    fill(byId("problem"), error.message).scrollIntoView({ block: "nearest" });
  } finally {
    isBusy = false;
  }
}

/** Where a browser allows no storage, a participant can take part but not come back. */
function withStorage(use) {
  try {
    return use(localStorage, `recoskq-${study.key}`);
  } catch {
    return null;
  }
}

function forgetToken() {
  token = null;
  withStorage((storage, key) => storage.removeItem(key));
}

function showPage(id) {
  for (const page of ["welcome", "trial", "thanks", "erased"]) byId(page).hidden = page !== id;
  document.querySelector("footer").hidden = !token;
  byId(id).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function show(reply) {
  trial = reply.trial;
  if (!trial) return showPage("thanks");
  form.reset();
  fill(byId("number"), `${trial.number} of ${study.each}`);
  Object.assign(byId("progress"), { max: study.each, value: reply.done });
  fill(byId("wishes"), trial.wishes.map((wish) => [element("b", {}, wish), " "]));
  rated = stopsToRate();
  fill(byId("ratings"), rated.map(ratingField));
  showPage("trial");
  sides ??= ["a", "b"].map((letter) => new Side(byId(`side-${letter}`), study.planar));
  const groups = [trial.a, trial.b];
  const everything = groups.flatMap(({ stops, ways }) => [...stops.map((stop) => stop.position), ...ways.flat()]);
  groups.forEach((group, index) => sides[index].show(group, trial.position, [trial.position, ...everything]));
  shownAt = performance.now();
}

/** Each place once for each wish that it serves, even if both sides have it. */
function stopsToRate() {
  return trial.wishes.flatMap((wish) => {
    const stops = [...trial.a.stops, ...trial.b.stops].filter((stop) => stop.wishes.includes(wish));
    return [...new Map(stops.map((stop) => [stop.id, { wish, stop }])).values()];
  });
}

function ratingField({ wish, stop }, index) {
  const pins = ["a", "b"].flatMap((letter) => {
    const number = trial[letter].stops.findIndex((each) => each.id === stop.id && each.wishes.includes(wish)) + 1;
    return number ? `${letter.toUpperCase()}${number}` : [];
  });
  const options = study.grades.map((word, value) => {
    const input = element("input", { type: "radio", name: `grade-${index}`, value });
    return element("label", {}, input, word);
  });
  const about = element("span", { class: "note" }, `${pins.join(", ")} · ${stop.kinds.join(", ")}`);
  return element(
    "fieldset",
    {},
    element("legend", {}, element("span", { class: "for" }, `For ${wish}`), element("strong", {}, titleOf(stop)), " ", about),
    stop.description && element("p", { class: "note" }, stop.description),
    element("div", { class: "options" }, options),
  );
}

function verdict() {
  const given = new FormData(form);
  const ratings = rated.flatMap(({ wish, stop }, index) => {
    const grade = given.get(`grade-${index}`);
    return grade === null ? [] : { wish, place: stop.id, grade: Number(grade) };
  });
  const seconds = Math.round((performance.now() - shownAt) / 1000);
  return { token, number: trial.number, choice: given.get("choice"), ratings, seconds };
}

/** The radio button that a key stands for: a choice, or a grade of the first place that has none. */
function buttonFor(key) {
  if (Object.hasOwn(CHOICE_KEYS, key)) return form.querySelector(`[name=choice][value=${CHOICE_KEYS[key]}]`);
  const waiting = [...byId("ratings").children].find((field) => !field.querySelector(":checked"));
  return waiting?.querySelectorAll("input")[Number(key) - 1];
}

document.addEventListener("keydown", (event) => {
  if (form.hidden || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const button = buttonFor(event.key.toLowerCase());
  if (!button) return;
  button.checked = true;
  button.focus();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => show(await call("judge", verdict())));
});

byId("start").addEventListener("click", () =>
  attempt(async () => {
    token ??= Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (256 + byte).toString(16).slice(1)).join("");
    withStorage((storage, key) => storage.setItem(key, token));
    show(await call("next", { token }));
  }),
);

byId("another").addEventListener("click", () => {
  forgetToken();
  showPage("welcome");
});

byId("withdraw").addEventListener("click", () =>
  attempt(async () => {
    if (!confirm("Erase all your answers? This cannot be undone.")) return;
    await call("withdraw", { token });
    forgetToken();
    showPage("erased");
  }),
);

attempt(async () => {
  study = await call("study");
  fill(byId("count"), study.each === 1 ? "once" : `${study.each} times`);
  fill(byId("credit"), study.credit);
  token = withStorage((storage, key) => storage.getItem(key));
  if (token) show(await call("next", { token }));
  else showPage("welcome");
});
