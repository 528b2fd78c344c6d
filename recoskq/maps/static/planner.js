// Holds the plan. Every change goes one way: into the plan, into the link, to the server, and onto the screen.

import { CallError, get, latestOnly } from "./api.js";
import { answerTo } from "./asking.js";
import { step } from "./chips.js";
import { byId } from "./dom.js";
import { t } from "./language.js";
import { canUndo, readLink, writeLink } from "./link.js";
import { failureText, isPassing, note, patiently, positionProblem, tell } from "./messages.js";
import { People, nameOf } from "./people.js";
import { addQuery, allWishes, newPerson, release, unpin } from "./plan.js";
import { Positions } from "./positions.js";
import { groupOf, routeSummary } from "./report.js";
import { readSentence } from "./sentences.js";
import { Settings, backendTitle } from "./settings.js";
import { viewerHooks } from "./stop_controls.js";
import { Toolbar } from "./toolbar.js";
import { Viewer } from "./viewer.js";
import { locatePeople } from "./whereabouts.js";

export class Planner {
  constructor(info) {
    Object.assign(this, { info, plan: readLink(info).plan, positions: new Positions(info), isAnswered: false });
    this.viewer = new Viewer({ planar: info.planar, credit: info.credit, centre: info.start }, viewerHooks(this));
    this.people = new People(byId("people"), this, info.planar);
    this.toolbar = new Toolbar(byId("toolbar"), this);
    this.settings = new Settings(byId("settings"), this);
  }

  /** The backends to search with: one, or two to compare. */
  get backends() {
    return [...new Set([this.plan.options.backend ?? this.info.page_backend, this.plan.compare].filter(Boolean))];
  }

  /** The date at the places, once an answer has told it. */
  get today() {
    return this.viewer.results[0]?.answer.now.slice(0, 10) ?? new Date().toLocaleDateString("sv");
  }

  /** Makes a new plan with an edit. Stops that were only held may then move, unless it `isSameAnswer`. */
  change(edit, { isSameAnswer = false, ...manner } = {}) {
    const plan = structuredClone(this.plan);
    if (!isSameAnswer) {
      release(plan);
      plan.shown = 0;
    }
    edit(plan);
    writeLink(plan);
    this.plan = plan;
    if (isSameAnswer && this.isAnswered) this.present(this.viewer.results);
    else this.refresh(manner);
  }

  /** Takes the plan from the address: at the start, and after Back or Forward. */
  openLink = latestOnly(
    async (signal) => {
      const { plan, sentences } = readLink(this.info);
      byId("reports").setAttribute("aria-busy", "true");
      const remarks = [];
      for (const [index, sentence] of sentences.entries()) {
        const read = sentence.trim() ? await readSentence(sentence, plan, this.info, signal) : { remarks: [] };
        if (read.query) addQuery(plan, index, read.query);
        remarks.push(...read.remarks);
      }
      signal.throwIfAborted();
      if (sentences.length) writeLink(plan, true);
      this.plan = plan;
      await this.refresh({ remarks });
    },
    (error) => this.fail(error, () => this.openLink()),
  );

  /** Adds a sentence's wishes to those of the person in a row of the form, and tells whether it had any. */
  async ask(row, sentence) {
    try {
      const { query, remarks } = await readSentence(sentence, this.plan, this.info);
      if (!row.node.isConnected) return false;
      if (query) this.change((plan) => addQuery(plan, row.index, query), { remarks, reframes: true });
      else tell(remarks);
      return Boolean(query);
    } catch (error) {
      tell(
        note(
          failureText(error),
          step(t("Try again"), () => row.ask()),
        ),
      );
      return false;
    }
  }

  move(index, at, label = "") {
    this.change(({ people }) => Object.assign(people[index], { at, label }));
  }

  addFriend() {
    this.change(({ people }) => people.push(newPerson()), { isSameAnswer: true });
    this.people.rows.at(-1).wishes.input.focus();
    this.refresh();
  }

  /** Only the first person's position stays. */
  restart() {
    const [{ at, label }, { backend }] = [this.plan.people[0], this.plan.options];
    this.change((plan) =>
      Object.assign(plan, {
        people: [{ ...newPerson(at), label }],
        options: { backend },
        refused: [],
        compare: undefined,
      }),
    );
    this.people.rows[0].node.focus();
  }

  /** Brings the screen up to date with the plan. `remarks` are notes on the change that led here. */
  refresh = latestOnly(
    async (signal, { remarks = [], reframes = false } = {}) => {
      const { plan } = this;
      const isFirst = this.viewer.results.length === 0;
      this.isAnswered = false;
      byId("reports").setAttribute("aria-busy", "true");
      this.showForms();
      const positions = await locatePeople(this, signal);
      const isReady = positions.every(Boolean) && allWishes(plan).length > 0;
      const asking = (isReady ? this.backends : []).map((backend, side) =>
        this.resultOf(plan, positions, backend, side, signal),
      );
      const results = await patiently(Promise.all(asking));
      signal.throwIfAborted();
      tell(remarks);
      const advice = () => document.querySelector(".advice")?.textContent;
      const oldAdvice = advice();
      this.present(results);
      this.viewer.map.frame(!(results.length && (reframes || isFirst)));
      // On a phone the form can fill the panel. Of these, each later one matters more.
      const sights = [
        (reframes || isFirst) && ".stops .why",
        (reframes || advice() !== oldAdvice) && ".advice",
        ".unmatched",
        "#message .note",
        ".found .note",
      ];
      for (const selector of sights.filter(Boolean))
        document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
    },
    (error) => this.fail(error, () => this.refresh()),
  );

  async resultOf(plan, positions, backend, side, signal) {
    const answer = await answerTo(plan, positions, backend, this.info, signal);
    if (answer.version !== this.version) this.positions.forget();
    this.version = answer.version;
    for (const { route } of [answer, ...answer.alternatives]) if (route?.end) route.end.name ??= plan.options.endName;
    const title = this.backends.length > 1 && backendTitle(this.info, backend);
    return { answer, title, shown: side ? 0 : Math.min(plan.shown, answer.alternatives.length) };
  }

  present(results) {
    const [first, second] = this.backends;
    for (const person of results.map(groupOf).flatMap((group) => group.people))
      person.name = nameOf(this.plan, person.index);
    this.isAnswered = true;
    this.viewer.show(results, this.info.comparable[first].includes(second));
    this.showForms();
    byId("reports").setAttribute("aria-busy", "false");
    byId("summary").textContent = results.length ? routeSummary(groupOf(results[0]).route, this.info.planar) : "";
  }

  showForms() {
    const { plan, viewer } = this;
    const unmatched = this.isAnswered && viewer.results.length ? groupOf(viewer.results[0]).unmatched : [];
    this.people.show(
      plan,
      unmatched.map((each) => each.keyword),
    );
    this.toolbar.show(plan);
    this.settings.show(plan);
    byId("welcome").hidden = allWishes(plan).length > 0;
    byId("restart").hidden = byId("about").hidden = !byId("welcome").hidden;
  }

  fail(error, retry) {
    if (!(error instanceof CallError)) throw error;
    if (error.gone?.length) {
      const plan = structuredClone(this.plan);
      unpin(plan, error.gone);
      writeLink((this.plan = plan), true);
      return this.refresh({ remarks: [note(t("A place in this plan is no longer on the map, so it was replaced."))] });
    }
    // Someone who has lost the connection on the street still needs the stops that they had.
    if (isPassing(error)) {
      this.showForms();
      byId("reports").setAttribute("aria-busy", "false");
      return tell(note(failureText(error), step(t("Try again"), retry)));
    }
    this.present([]);
    // People's positions were found before the search, so these choices are for its end.
    const endAt = ({ at, name }) => this.change(({ options }) => Object.assign(options, { end: at, endName: name }));
    if (error.choices) tell(positionProblem(this.plan.options.end, error, endAt));
    else tell(note(failureText(error), canUndo() && step(t("Undo"), () => history.back())));
  }

  /** Offers a new answer if the places have changed. The one on the screen stays, since someone may be following it. */
  async checkForChanges() {
    const { version } = await get("health").catch(() => ({ version: this.version }));
    if (!this.viewer.results.length || version === this.version) return;
    tell(
      note(
        t("The places have changed since this plan was made."),
        step(t("Update"), () => this.refresh()),
      ),
    );
  }
}
