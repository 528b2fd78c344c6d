"""Finds the places of a layout near the query, in the core's own trees or through an index that has no block."""

import math
from collections import Counter
from typing import Any

import numpy as np

from recoskq.errors import PartError, quoted
from recoskq.geometry.metric import ROUNDING, Metric
from recoskq.kernels.layout import EXCLUDED, SHOWN, Array
from recoskq.kernels.lookup import EVERY, FOUND, collect
from recoskq.live.layers import Layer
from recoskq.parts.blame import Blame
from recoskq.search.request import Request
from recoskq.search.views import Layout


class IndexLookup:
    """Nearest and range searches by the straight line. `base` is the layer that the index was built on."""

    def __init__(self, base: Layer, index_name: str, metric: Metric) -> None:
        self._base, self._name, self._metric = base, index_name, metric
        self.has_block = base.block is not None

    def within(self, request: Request, layout: Layout, radii: Array) -> Array:
        """FOUND records of each run's visible places within its radius."""
        return self._collect(request, layout, EVERY, radii)[0]

    def nearest(self, request: Request, layout: Layout, most: int) -> tuple[list[tuple[Any, ...]], list[int]]:
        """FOUND tuples of up to `most` of each run's nearest visible places, and the runs that may have more."""
        found, cut = self.nearest_found(request, layout, most)
        return found.tolist(), cut + [run for run, count in Counter(found["run"].tolist()).items() if count == most]

    def nearest_found(self, request: Request, layout: Layout, most: int) -> tuple[Array, list[int]]:
        """The same as records, and only the runs in which the index's nearest places may have been hidden."""
        return self._collect(request, layout, most, None)

    def _collect(self, request: Request, layout: Layout, most: int, radii: Array | None) -> tuple[Array, list[int]]:
        """The places, and the runs for which the index gave `most`, of which some may be hidden."""
        view = layout.view
        found = collect(view, most, radii)
        if self.has_block:
            return found, []
        parts, cut = [found], []
        for run, source in enumerate(layout.sources):
            if source.block or (radii is not None and radii[run] < 0.0):
                continue
            radius = min(view.query["radius"][0], math.inf if radii is None else radii[run])
            part = self._ask(request, source.root, most, radius)
            cut += [run] if 0 < len(part) == most < source.size else []
            usable = part["reach"] <= radius
            if len(view.hidden):
                avoids = int(view.query["avoiding"][0]) >> int(view.runs["keyword"][run]) & 1
                usable &= view.hidden[part["place"]] & (EXCLUDED | SHOWN * avoids) == 0
            part["run"], part["charge"] = run, 1.0 - source.accepted.score
            parts.append(part[usable])
        # Naming the type spares NumPy comparing the fields of each part.
        return np.concatenate(parts, dtype=FOUND), cut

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
