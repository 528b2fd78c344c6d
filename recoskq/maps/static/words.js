// How the names, numbers and times of an answer read.

import { LANGUAGES, LOCALE, t } from "./language.js";

const MINUTES_A_DAY = 24 * 60;

/** Of names by language, the one that the visitor reads best. The language "" has the data's own words. */
export function inLanguage(names) {
  return [...LANGUAGES, "en", ""].map((code) => names[code]).find(Boolean);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The name in a language of the visitor's, or else the local one, unless that has letters that they may not read. */
export function readableName({ name, attributes = {} }) {
  const own = LANGUAGES.map((code) => attributes[`name:${code}`]).find(Boolean);
  const spelled = /\p{Script=Latin}/u.test(name ?? "") ? name : (attributes["name:en"] ?? attributes.int_name);
  return own ?? spelled ?? name;
}

export function endTitle({ name, place, is_start }) {
  if (is_start) return t("Back at the start");
  return (place && readableName(place)) ?? name ?? t("End of the walk");
}

export function rounded(number, digits = 3) {
  return number.toLocaleString(LOCALE, { maximumSignificantDigits: digits });
}

export function lengthText(length, planar) {
  if (length === null) return t("no way");
  if (planar) return rounded(length, 4);
  return length < 999.5 ? `${Math.round(length)} m` : `${rounded(length / 1000)} km`;
}

export function durationText(seconds) {
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export function wayText({ length, seconds }, planar) {
  return [lengthText(length, planar), seconds && durationText(seconds)].filter(Boolean).join(" · ");
}

/** A trip's times are on the place's clock. They are read as UTC, so that the browser's own zone plays no part. */
export function onClock(time, shift = 0) {
  return new Date(Date.parse(`${time}Z`) + shift * 1000);
}

/** To the nearest minute, and with the weekday unless it is the day of departure or the night after. */
export function clockText({ depart }, time) {
  const [near, earlier] = [30, 30 - 6 * 3600].map((shift) => onClock(time, shift));
  const isSameDay = [near, earlier].some((each) => each.toISOString().startsWith(depart.slice(0, 10)));
  const weekday = isSameDay ? "" : `${near.toLocaleDateString(LOCALE, { weekday: "short", timeZone: "UTC" })} `;
  return weekday + near.toISOString().slice(11, 16);
}

export function dayText(time, form = { weekday: "short", day: "numeric", month: "short" }) {
  return onClock(`${time.slice(0, 10)}T00:00`).toLocaleDateString(LOCALE, { ...form, timeZone: "UTC" });
}

/** A time as a query has it: "now", a clock's time, or that after a date. */
export function momentText(time) {
  if (time === "now") return t("now");
  return time.includes("T") ? `${dayText(time)} ${time.slice(11, 16)}` : time;
}

export function spanText(route) {
  return `${dayText(route.depart)} · ${clockText(route, route.depart)}–${clockText(route, route.finish)}`;
}

/** The parts of a stop's line in the timetable. */
export function timesTexts(route, { arrive, wait, stay, leave }) {
  const minutes = (count) => durationText(60 * Math.round(count));
  if (!arrive) return [t("Stay {time}", { time: minutes(stay) })];
  const span = `${clockText(route, arrive)}–${clockText(route, leave)}`;
  return Math.round(wait) > 0 ? [span, t("with a wait of {time}", { time: minutes(wait) })] : [span];
}

export function hoursText({ day, open }, now) {
  const clock = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);
  const span = ([start, end]) =>
    end - start === MINUTES_A_DAY
      ? t("open all day")
      : `${clock(start)}–${end === MINUTES_A_DAY ? "24:00" : clock(end)}`;
  return `${now?.startsWith(day) ? t("Today") : dayText(day)} ${open.map(span).join(", ") || t("closed")}`;
}

export function personLetter(index) {
  return String.fromCharCode(65 + (index % 26));
}
