"""The engine: one data set and one choice of parts, searched any number of times from any thread."""

import math
from collections.abc import Callable, Iterable, Sequence
from os import PathLike

import numpy as np

from recoskq.answer import Answer, Match, Parts, Unmatched
from recoskq.candidates import Candidates, Request, Wish
from recoskq.distances import Metric
from recoskq.groups import Group, GroupFinder
from recoskq.keywords import read_keywords
from recoskq.matching import UNREACHABLE, Matcher
from recoskq.meaning import Meaning
from recoskq.options import Options, check_options
from recoskq.places import Places
from recoskq.position import FAR, Locator, Position
from recoskq.protocols import Distance, Index, Reader, Similarity, Solver
from recoskq.registry import Registry, name_of
from recoskq.sources import load_places
from recoskq.text import Label

# A keyword whose nearest match is beyond this many times the scale gets a warning.
_REMOTE = 10


class Engine:
    """Searches `data`: `"helsinki"`, a file's path, `Places`, or anything that a plugin's reader takes.

    Each part is a spec (`"name"` or `"name:key=value"`) or the object itself. The distance defaults to
    `haversine`, or to `euclidean` on planar data, and the reader to the one that accepts the data.
    `plugins` are objects with hooks, used beside the installed ones. `reading` holds options of the reader, such as
    `lat_column` or `crs`.
    """

    def __init__(
        self,
        data: str | PathLike[str] | Places | object,
        *,
        planar: bool = False,
        similarity: str | Similarity | Callable[[str, Label], float] = "hybrid",
        index: str | Index = "irtree",
        distance: str | Distance | None = None,
        solver: str | Solver = "exact",
        reader: str | Reader | None = None,
        plugins: Iterable[object] = (),
        **reading: object,
    ) -> None:
        parts = Registry(plugins)
        specs = {"similarity": similarity, "index": index, "distance": distance, "solver": solver}
        # Specs are checked before the slow work of loading begins.
        made = {
            kind: parts.create(kind, spec) for kind, spec in specs.items() if spec is not None or kind != "distance"
        }
        self.places = places = load_places([data], planar, reader, parts, reading)
        if distance is None:
            specs["distance"] = "euclidean" if places.planar else "haversine"
            made["distance"] = parts.create("distance", specs["distance"])
        self._names = {kind: name_of(spec) for kind, spec in specs.items()}
        self._metric = Metric(made["distance"], self._names["distance"], places)
        self._matcher = Matcher(made["similarity"], self._names["similarity"], places)
        self._candidates = Candidates(made["index"].build(places), self._metric)
        self._finder = GroupFinder(self._candidates, made["solver"], self._names["solver"])
        self._locator = Locator(places)

    def __repr__(self) -> str:
        parts = ", ".join(f"{kind}={name}" for kind, name in self._names.items())
        return f"<Engine: {len(self.places):,} places, {parts}>"

    def search(
        self,
        keywords: str | Iterable[str],
        *,
        lat: float | None = None,
        lon: float | None = None,
        x: float | None = None,
        y: float | None = None,
        at: str | None = None,
        cost: str = "type1",
        weights: Iterable[float] = (1, 1, 1),
        scale: float | None = None,
        semantic: str = "mean",
        min_similarity: float | None = None,
        top: int = 1,
        diverse: bool = False,
        time_limit: float | None = None,
        allow_far: bool = False,
    ) -> Answer:
        """The cheapest group of places that covers the keywords: a list, or one sentence to split.

        The position is `lat` and `lon` in degrees, `x` and `y` on planar data, or `at`, a place's name
        or id. `weights` are for reach, spread and meaning. `scale` is the distance that weighs as much
        as a complete mismatch: 1000 m, or 1 on planar data. `time_limit` is in seconds, by default the
        solver's own. `allow_far` accepts a position that looks swapped.
        """
        options = check_options(
            self.places.planar,
            weights,
            cost=cost,
            scale=scale,
            semantic=semantic,
            min_similarity=min_similarity,
            top=top,
            diverse=diverse,
            time_limit=time_limit,
        )
        position = self._locator.position(lat, lon, x, y, at)
        typed, warnings = read_keywords(keywords, self._matcher.splitter)
        meanings = {folded: self._matcher.meaning(keyword, options.min_similarity) for folded, keyword in typed.items()}
        warnings += dict.fromkeys(warning for meaning in meanings.values() for warning in meaning.warnings)
        wishes, unmatched = self._wishes(typed, meanings, position)
        groups = self._find(wishes, position, options) if wishes else []
        if not allow_far and not self._is_near(position, groups):
            self._locator.refuse_if_swapped(position)
        if not groups:
            unmatched += [Unmatched(wish.keyword, UNREACHABLE.reason, []) for wish in wishes]
            warnings += ["In every group of matches, two places cannot reach each other."] if wishes else []
            return Answer(
                "no_match",
                None,
                None,
                None,
                [],
                unmatched,
                [],
                warnings,
                self.places.credit,
                (position.coordinates,),
                self._metric,
            )
        answer, *alternatives = [self._answer(group, wishes, typed.values(), unmatched, position) for group in groups]
        answer.alternatives = alternatives
        answer.warnings += warnings + self._remote_keywords(groups[0], wishes, position, options)
        return answer

    def _wishes(
        self, typed: dict[str, str], meanings: dict[str, Meaning], position: Position
    ) -> tuple[list[Wish], list[Unmatched]]:
        """The matched keywords, sorted so that their order cannot change the answer, and the others."""
        matched = sorted(folded for folded, meaning in meanings.items() if meaning.accepted)
        wishes = [Wish(typed[folded], meanings[folded].accepted) for folded in matched]
        if self._metric.lazy and wishes:
            usable = self._candidates.usable(position, wishes)
            meanings |= {folded: UNREACHABLE for number, folded in enumerate(matched) if number not in usable}
            wishes = [wishes[number] for number in sorted(usable)]
        return wishes, [
            Unmatched(typed[folded], reason, list(suggestions))
            for folded, (accepted, reason, suggestions, _) in meanings.items()
            if not accepted
        ]

    def _find(self, wishes: list[Wish], position: Position, options: Options) -> list[Group]:
        charges = None
        if options.cost.semantic == "pairwise":
            charges = np.max([self._matcher.gaps(wish.keyword) for wish in wishes], axis=0)
        request = Request(position, options.cost, options.top, self._finder.clock(options.time_limit), charges)
        return (self._finder.diverse if options.diverse else self._finder.cheapest)(request, wishes)

    def _is_near(self, position: Position, groups: list[Group]) -> bool:
        """Whether the answer shows, cheaply, that the position cannot be a swapped one."""
        if self.places.planar or not groups:
            return self.places.planar
        return math.dist(position.point, self.places.space[groups[0].priced.stops[0][0]].tolist()) <= FAR

    def _answer(
        self, group: Group, wishes: list[Wish], order: Iterable[str], unmatched: list[Unmatched], position: Position
    ) -> Answer:
        (cost, parts, stops), sources, optimal, lower_bound, warnings = group
        places, terms, matches = self.places, self.places.vocabulary.terms, {}
        for wish, (row, run, distance) in zip(wishes, stops, strict=True):
            term, score, how, _ = sources[run]
            matches[wish.keyword] = Match(wish.keyword, terms[term], score, how, distance, places[row])
        return Answer(
            "optimal" if optimal else "approximate",
            cost,
            cost if optimal else min(cost, lower_bound),
            Parts(*parts),
            [matches[keyword] for keyword in order if keyword in matches],
            list(unmatched),
            [],
            list(warnings),
            places.credit,
            (position.coordinates,),
            self._metric,
        )

    def _remote_keywords(self, group: Group, wishes: Sequence[Wish], position: Position, options: Options) -> list[str]:
        if self.places.planar:
            return []
        warnings, limit = [], _REMOTE * options.cost.scale
        for wish, (_, _, distance) in zip(wishes, group.priced.stops, strict=True):
            if distance > limit and (nearest := min(distance, self._candidates.least_distance(position, wish))) > limit:
                warnings.append(
                    f'The nearest match of "{wish.keyword}" is {nearest / 1000:,.1f} km away. It pulls the group away.'
                )
        return warnings
