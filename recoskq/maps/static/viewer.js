// Answers on a map and in words, side by side. The page, the file and the notebook all draw with this.

import { fill } from "./dom.js";
import { AnswerMap } from "./map.js";
import { report } from "./report.js";

export class Viewer {
  /** Of the `hooks`, `onSuggestion`, `onFlip` and `actionsFor` are each optional. */
  constructor(data, hooks = {}) {
    Object.assign(this, { planar: data.planar, hooks, results: [] });
    this.map = new AnswerMap(document.getElementById("map"), data);
    this.panel = document.getElementById("reports");
  }

  /** Each result has an `answer`, the number of the group that is `shown`, and perhaps a `title`. */
  show(results) {
    this.results = results;
    this.map.showGroups(results.map(({ answer, shown }) => [answer, ...answer.alternatives][shown]));
    const reports = results.map((result, side) =>
      report(result, {
        side,
        planar: this.planar,
        actions: this.hooks.actionsFor?.(result),
        onFlip: (shown) => this.flip(side, shown),
        onStop: (number) => this.map.openStop(side, number),
        onSuggestion: this.hooks.onSuggestion,
      }),
    );
    fill(this.panel, reports);
  }

  flip(side, shown) {
    const focused = document.activeElement.dataset.key;
    this.results[side].shown = shown;
    this.show(this.results);
    this.map.frame(true);
    this.panel.children[side].querySelector(`[data-key="${focused}"]`)?.focus();
    this.hooks.onFlip?.(side, shown);
  }
}
