// Answers on a map and in words, side by side. The page, the file and the notebook all draw with this.

import { comparisonNote, differingWishes } from "./comparison.js";
import { redraw } from "./dom.js";
import { LANGUAGE } from "./language.js";
import { AnswerMap } from "./map.js";
import { groupOf, report } from "./report.js";

export class Viewer {
  /**
   * The `hooks` let a visitor change the answer. `controlsFor(stop, group, side)`, `stepsFor(unmatched, answer)`,
   * `actionsFor(group, side)` and `otherPlans(answer)` give buttons. `onFlip(side, shown)` hears of another group shown.
   * `adviceOn(group, answer)` gives notes, and `reasonFor(unmatched)` the name of a reason.
   */
  constructor(data, hooks = null) {
    Object.assign(this, { planar: data.planar, hooks, results: [], measureAlike: true });
    this.map = new AnswerMap(document.getElementById("map"), data);
    this.panel = document.getElementById("reports");
    document.documentElement.lang = LANGUAGE;
  }

  /** Each result has an `answer`, the number of the group that is `shown`, and perhaps a `title`. */
  show(results, measureAlike = this.measureAlike) {
    Object.assign(this, { results, measureAlike });
    const groups = results.map(groupOf);
    const kinds = Object.assign({}, ...results.map(({ answer }) => answer.kinds));
    this.map.showGroups(groups, { kinds, onStop: (side, number) => this.reveal(side, number) });
    const reports = results.map((result, side) =>
      report(result, {
        side,
        planar: this.planar,
        differing: differingWishes(groups),
        hooks: this.hooks,
        onFlip: (shown) => this.flip(side, shown),
        onStop: (number) => this.map.openStop(side, number),
      }),
    );
    redraw(this.panel, groups.length > 1 && comparisonNote(groups, measureAlike), reports);
  }

  flip(side, shown) {
    this.results[side].shown = shown;
    this.show(this.results);
    this.map.frame(true);
    this.hooks?.onFlip(side, shown);
  }

  /** Scrolls only the panel, since `scrollIntoView` would also move a notebook that holds the map. */
  reveal(side, number) {
    const [item, scroller] = [
      this.panel.querySelector(`.side-${side} [data-stop="${number}"]`),
      this.panel.closest("main"),
    ];
    scroller.scrollTop += item.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  }
}
