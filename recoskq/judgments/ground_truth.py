"""People's ratings as graded ground truth: in TREC's form, and as a table of queries for another study."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from recoskq.evaluation.file_names import stems
from recoskq.evaluation.queries import Query
from recoskq.evaluation.trec import qrels_line, run_lines, topic_lines, topic_of
from recoskq.evaluation.truths import EITHER, GRADE, PLACE_IN_WORDS
from recoskq.judgments.analysis import Analysis
from recoskq.text import inert


class GroundTruth:
    """A place's grade for a wish is the median of its ratings. Of two middle ones, it is the lower."""

    def __init__(self, analysis: Analysis) -> None:
        self._comparison, given = analysis.comparison, defaultdict(list)
        for _, query, wish, place, grade in analysis.ratings:
            given[query, wish, place].append(grade)
        self._grades: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        for (query, wish, place), grades in sorted(given.items()):
            self._grades[query, wish][place] = statistics.median_low(grades)

    def trec_files(self) -> Iterator[tuple[str, Iterator[str]]]:
        """Each file's name and lines. The topics are those of `recoskq evaluate`, so its runs can be judged too."""
        about, queries, groups, _ = self._comparison
        yield "topics.tsv", topic_lines([Query(id_, {}, each["wishes"], {}) for id_, each in queries.items()])
        yield "qrels.txt", self._qrels_lines()
        for name, stem in zip(about["settings"], stems(about["settings"]), strict=True):
            rows = []
            for group in (group for group in groups if name in group.configurations):
                wishes, stops = queries[group.query]["wishes"], group.stops
                rankings = [[place for served, place in stops if served == wish] for wish in wishes]
                rows.append({"query": group.query, "verdicts": [{"ranking": ranking} for ranking in rankings]})
            yield f"{stem}.run", run_lines(rows, stem)

    def _qrels_lines(self) -> Iterator[str]:
        for id_, query in self._comparison.queries.items():
            for number, wish in enumerate(query["wishes"], 1):
                for place, grade in self._grades[id_, wish].items():
                    yield qrels_line(topic_of(id_, number), place, grade)

    def query_rows(self) -> list[dict[str, Any]]:
        """The queries in which every wish has a rated place. An unrated wish would read as one that nothing suits."""
        axes, rows = ("x", "y") if self._comparison.about["planar"] else ("lat", "lon"), []
        for id_, query in self._comparison.queries.items():
            grades = [self._grades[id_, wish] for wish in query["wishes"]]
            # The table has no way to write an id with a separator in it.
            if all(grades) and not any(set(place) & {EITHER, ";"} for own in grades for place in own):
                cells = [EITHER.join(f"{PLACE_IN_WORDS}{each}{GRADE}{own[each]}" for each in own) for own in grades]
                row = {"id": id_, **dict(zip(axes, query["position"], strict=True))}
                rows.append(row | {"keywords": ";".join(query["wishes"]), "relevant": ";".join(cells)})
        # A row that had to be changed to be safe there would be another query.
        return [row for row in rows if all(inert(cell) == cell for cell in row.values())]
