"""Finds a problem's places near the query, in the core's own trees or through an index that has no block."""

import math
from collections import Counter
from typing import Any

import numpy as np

from recoskq.errors import PartError, quoted
from recoskq.kernels.layout import EXCLUDED, SHOWN, Array
from recoskq.kernels.lookup import EVERY, FOUND, collect
from recoskq.live.layers import Layer
from recoskq.parts.blame import Blame
from recoskq.search.distances import ROUNDING, Metric
from recoskq.search.problem import Problem
from recoskq.search.request import Request


class Scout:
    """`base` is the layer that the index was built on."""

    def __init__(self, base: Layer, index_name: str, metric: Metric) -> None:
        self._base, self._name, self._metric = base, index_name, metric
        self.has_block = base.block is not None

    def nearest(self, request: Request, direct: Problem, count: int) -> tuple[Array, dict[int, str]]:
        """For each keyword, up to `count` promising places that the user can take, with their true distances.

        They are FOUND records, each keyword's best first. Also the reason for each keyword that has none.
        """
        query, runs = direct.view.query[0], direct.view.runs
        asked, keyword_of = count, runs["keyword"].tolist()
        while True:
            found, cut = self.collect(request, direct, asked)
            estimates = query["alpha"] * found["reach"] + query["omega"] * runs["gap"][found["run"]]
            found, lists = found[np.lexsort((found["reach"], estimates))], _lists(direct)
            for index, (place, run, _) in enumerate(found.tolist()):
                lists[keyword_of[run]].setdefault(place, index)
            has_more = {keyword_of[run] for run in cut} | {key for key, each in enumerate(lists) if len(each) > asked}
            # Only these few are measured, since a far one would make a street distance search the whole city.
            found = found[[index for each in lists for index, _ in zip(each.values(), range(asked), strict=False)]]
            if self._metric.lazy:
                found["reach"] = self._metric.reaches(request.origin, found["place"])
            lists, too_far = _lists(direct), set()
            for index, (place, run, reach) in enumerate(found.tolist()):
                if reach == math.inf or len(lists[keyword_of[run]]) == count:
                    continue
                if reach > request.radius:
                    too_far.add(keyword_of[run])
                else:
                    lists[keyword_of[run]][place] = index
            if all(len(lists[keyword]) == count for keyword in has_more):
                seen = {keyword_of[run] for run in found["run"].tolist()} - too_far
                lacking = {
                    keyword: "unreachable" if keyword in seen else "filtered"
                    for keyword, each in enumerate(lists)
                    if not each
                }
                return found[[index for each in lists for index in each.values()]], lacking
            asked *= 8

    def collect(
        self, request: Request, direct: Problem, most: int, radii: Array | None = None
    ) -> tuple[Array, list[int]]:
        """What the kernel of this name finds, also for runs with no tree; and the runs that `most` cut short."""
        found = collect(direct.view, most, radii)
        cut = [run for run, count in Counter(found["run"].tolist()).items() if count == most] if most else []
        if self.has_block:
            return found, cut
        parts = [found]
        for run, (_, tree, term) in enumerate(direct.sources):
            if tree.nodes or (radii is not None and radii[run] < 0.0):
                continue
            radius = min(direct.view.query["radius"][0], math.inf if radii is None else radii[run])
            part = self._ask(request, term, most, radius)
            cut += [run] if len(part) == most < len(self._base.places.having(term)) else []
            usable = part["reach"] <= radius
            if len(request.hidden):
                avoids = request.avoiding >> int(direct.view.runs["keyword"][run]) & 1
                usable &= request.hidden[part["place"]] & (EXCLUDED | SHOWN * avoids) == 0
            part["run"] = run
            parts.append(part[usable])
        return np.concatenate(parts), cut

    def missed(self) -> PartError:
        return PartError(f"The index {self._name!r} left out of `within` a place that its `nearest` gave.")

    def _ask(self, request: Request, term: int, most: int, radius: float) -> Array:
        """The index's places of a term, checked, with their straight lines."""
        metric, origin, having = self._metric, request.origin, self._base.places.having(term)
        # No place is nearer to several people, at the worst or on average, than to their centroid.
        method, limit = ("within", max(float(radius), 0.0) + ROUNDING) if most == EVERY else ("nearest", most)
        call = f"The index {self._name!r}, asked for {method}({term}, {origin.point}, {limit}),"
        with Blame(f"{call} failed", "It must return an array of rows."):
            given: Any = getattr(self._base.lookup, method)(term, origin.point, limit)
            rows = np.sort(np.asarray(given)).astype(np.int32, casting="same_kind" if len(given) else "unsafe")
            known = rows.ndim == 1 and (having.take(having.searchsorted(rows), mode="clip") == rows).all()
        if not known or (rows[1:] == rows[:-1]).any():
            raise PartError(f"{call} gave {quoted(rows.tolist())}. It must give rows of that term's places, once each.")
        if most != EVERY and len(rows) < min(most, len(having)):
            raise PartError(f"{call} gave {len(rows)} places. It must give {min(most, len(having))}.")
        found = np.empty(len(rows), FOUND)
        found["place"], found["reach"] = rows, metric.lines(origin, rows)
        return found[found["reach"].argsort(kind="stable")[:most]] if most else found


def _lists(problem: Problem) -> list[dict[int, int]]:
    return [{} for _ in range(problem.keywords)]
