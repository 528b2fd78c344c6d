// One stop as a visitor needs it: what it is, where, when it is open, and how to get in.

import { button, element } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { kindsOf, stopTitle } from "./stops.js";
import { hoursText, timesTexts } from "./words.js";

const ACCESS = {
  yes: t("Wheelchair access"),
  limited: t("Limited wheelchair access"),
  no: t("No wheelchair access"),
};

/** `friends` are those who wished for it. `differs` marks it in a comparison, and `controls` are further buttons. */
export function stopCard(stop, { answer, route, friends, differs, controls, onShow }) {
  const { place, matches, times } = stop;
  const card = answer.cards?.[place.id] ?? {};
  const title = stopTitle(stop, answer.kinds);
  // The local name is the one on the door.
  const about = [place.name, ...kindsOf(stop, answer.kinds)].filter((text) => text && !isSameText(text, title));
  const wishes = [...new Set(matches.map((match) => match.keyword))].map((keyword) => element("mark", {}, keyword));
  const when = times && element("span", { class: "times" }, timesTexts(route, times).join(" "));
  const near = card.near && t("near {address}", { address: card.near });
  const whose = friends.length > 0 && t("for {names}", { names: friends.map((friend) => friend.name).join(", ") });
  return element(
    "div",
    { class: differs ? "card differs" : "card" },
    cardTitle(element("span", { class: "pin stop" }, String(stop.number)), title, about.join(" · "), onShow),
    element("p", { class: "why" }, when, wishes, whose, differs && element("span", { class: "badge" }, t("differs"))),
    doubtsOf(matches).map((doubt) => element("p", { class: "doubt" }, doubt)),
    matches.map(({ quote }) => quote && element("blockquote", {}, quote)),
    fact("address", [near || card.address, floorText(card.floor)].filter(Boolean).join(" · ")),
    hoursFact(stop, answer),
    fact("wheelchair", ACCESS[card.wheelchair]),
    element("div", { class: "controls" }, controls, links(card, title)),
  );
}

export function cardTitle(pin, title, about, click) {
  const words = element("span", {}, element("strong", {}, title), about && element("small", { class: "kind" }, about));
  return element("h3", {}, button({ click, title: t("Show on the map") }, pin, words));
}

function isSameText(one, other) {
  return one.toLowerCase() === other.toLowerCase();
}

function fact(name, text, badge = null) {
  return text && element("p", { class: `fact ${name}` }, icon(name), element("span", {}, text, badge && [" ", badge]));
}

function floorText(floor) {
  return floor && (floor === "0" ? t("ground floor") : t("floor {floor}", { floor: floor.replaceAll(";", ", ") }));
}

/** Only a served answer knows the time now, and that says nothing of a visit at another time. */
function hoursFact({ hours, times, matches }, { now, query }) {
  if (!hours) return matches.some((match) => match.hours === "unknown") && fact("clock", t("Hours unknown"));
  const isClosed = now && hours.state === "closed" && !times?.arrive && !query.open_at;
  const badge = isClosed && hours.open.length > 0 && element("span", { class: "badge" }, t("Closed now"));
  const text = hoursText(hours, now);
  return fact("clock", hours.open.length ? text : element("span", { class: "badge" }, text), badge);
}

function doubtsOf(matches) {
  return matches.flatMap(({ keyword, how, unconfirmed }) => [
    ...(how === "substitute" ? [t("Not quite “{wish}”, but the closest kind that there is.", { wish: keyword })] : []),
    ...(unconfirmed.length ? [t("Not confirmed: {qualities}", { qualities: unconfirmed.join(", ") })] : []),
  ]);
}

function links({ website, phone }, name) {
  const link = (kind, href, label, more = {}) =>
    element("a", { class: "quiet square", href, title: label, "aria-label": label, ...more }, icon(kind));
  return [
    website && link("website", website, t("Website of {name}", { name }), { target: "_blank", rel: "noreferrer" }),
    phone && link("phone", `tel:${phone.replace(/[^+\d]/g, "")}`, t("Call {name}: {phone}", { name, phone })),
  ];
}
