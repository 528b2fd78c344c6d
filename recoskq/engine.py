"""The engine: one data set and one choice of parts, searched and changed any number of times from any thread."""

import functools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from recoskq.addresses import is_address
from recoskq.answer import Answer, make_answer, plain_answer
from recoskq.costs.preparing import OptionChecker
from recoskq.data.editions import Editions
from recoskq.data.places import Places
from recoskq.data.protocol import Reader
from recoskq.data.saved import save_index
from recoskq.data.sources import load_places
from recoskq.errors import QueryError, quoted
from recoskq.follower import Follower
from recoskq.geometry.locator import Locator
from recoskq.geometry.metric import Metric
from recoskq.geometry.origin import Origin
from recoskq.geometry.protocol import Distance
from recoskq.live.changes import Changes, refuse_if_misplaced
from recoskq.live.layers import Stack
from recoskq.live.protocol import Index
from recoskq.matching.matcher import Matcher, with_annexes_of
from recoskq.matching.protocol import Similarity
from recoskq.matching.sentences import Parser
from recoskq.parts.registry import Registry, name_of
from recoskq.parts.specs import anchored, anchored_spec, without_option
from recoskq.query.declaration import options_in, with_signature
from recoskq.query.options import POSITION, GroupOptions, Options, Position
from recoskq.query.person import Person
from recoskq.query.query import Keywords, Query, make_query
from recoskq.search.asking import Asked, ask
from recoskq.search.bound import find_ceiling
from recoskq.search.collect import collect
from recoskq.search.distance_warnings import distance_warnings
from recoskq.search.diverse import diversify
from recoskq.search.filter import filter_wishes
from recoskq.search.plan_trips import plan_trips
from recoskq.search.protocol import Solver
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import solve
from recoskq.statistics import Statistics
from recoskq.text import Label

if TYPE_CHECKING:
    from recoskq.many.answers import Answers


class Engine:
    """Searches `data`: `"helsinki"`, a file's path, a data frame, `Places`, or anything that a plugin's reader takes.

    Each part is a spec (`"name"` or `"name:key=value"`) or the object itself. The distance defaults to
    `haversine`, or to `euclidean` on planar data, and the reader to the one that accepts the data.
    `plugins` are objects with hooks, or their files, used beside the installed ones. `reading` holds options of the
    reader, such as `lat_column` or `crs`.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | Places | object,
        *,
        planar: bool = False,
        similarity: str | Similarity | Callable[[str, Label], float] = "hybrid",
        index: str | Index = "irtree",
        distance: str | Distance | None = None,
        solver: str | Solver = "exact",
        parser: str | Parser = "model",
        reader: str | Reader | None = None,
        plugins: Iterable[object] = (),
        **reading: object,
    ) -> None:
        plugins = [plugins] if isinstance(plugins, str | os.PathLike) else list(plugins or ())
        parts = Registry(plugins)
        specs = {"similarity": similarity, "index": index, "distance": distance, "solver": solver, "parser": parser}
        # Specs are checked before the slow work of loading begins.
        made = {
            kind: parts.create(kind, spec) for kind, spec in specs.items() if spec is not None or kind != "distance"
        }
        places = load_places([data], planar, reader, parts, reading)
        if distance is None:
            specs["distance"] = "euclidean" if places.planar else "haversine"
            made["distance"] = parts.create("distance", specs["distance"])
        self._parts, self._planar = made, places.planar
        self._names = names = {kind: name_of(spec) for kind, spec in specs.items()}
        metric = Metric.prepared(made["distance"], names["distance"], places)
        matcher = Matcher(made["similarity"], names["similarity"], places)
        self._snapshot = Snapshot(Stack.of(places, made["index"], names["index"]), matcher, metric, made, names, parts)
        source = anchored(data)
        read = functools.partial(Engine, source, planar=planar, reader=reader, **reading)  # type: ignore[arg-type]
        # An address may hold a password, which a pickle must not.
        self._reread = read if isinstance(source, str) and not is_address(source) else None
        self._specs = {kind: anchored_spec(spec) for kind, spec in specs.items()}
        self._specs["plugins"] = list(map(anchored, plugins))
        self.registry, self._checker = parts, OptionChecker(parts, places.planar)
        self._writing = threading.Lock()
        self.version, self.editions = 0, Editions(places.editions)
        self.followers: set[Follower] = set()

    def __repr__(self) -> str:
        parts = ", ".join(f"{kind}={name}" for kind, name in self._names.items())
        return f"<Engine: {len(self.places):,} places, {parts}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """An engine pickles as its recipe: its file's name and its specs. Places that no file holds travel too."""
        if self._reread and not self.version:
            return functools.partial(self._reread, **self._specs), ()
        specs = dict(self._specs)
        if self.version and hasattr(self._snapshot.metric.function, "annexes") and isinstance(specs["distance"], str):
            # The streets travel with the places. Their file has none of the changes.
            specs["distance"] = without_option(specs["distance"], "file")
        return functools.partial(Engine, self.places, **specs), (), {"editions": self.editions}

    @property
    def places(self) -> Places:
        """The places as they are now. After any change, they carry the streets that are in use."""
        return self._snapshot.current(with_streets=self.version > 0)

    @property
    def part_names(self) -> dict[str, str]:
        """The names of the similarity, the index, the distance, the solver and the parser."""
        return dict(self._names)

    @property
    def specs(self) -> dict[str, Any]:
        """Each part as it was given: its spec with its options, or the object."""
        return {kind: self._specs[kind] for kind in self._names}

    @property
    def similarity(self) -> object:
        """The similarity as its spec made it, not yet prepared for any places."""
        return self._parts["similarity"]

    @property
    def metric(self) -> Metric:
        """The distance, prepared for the places and the streets as they are now."""
        return self._snapshot.metric

    @property
    def locator(self) -> Locator:
        """What finds a position by its name, among the places as they are now."""
        return self._snapshot.locator

    @property
    def matcher(self) -> Matcher:
        """What finds the terms that a keyword means, among the places as they are now."""
        return self._snapshot.matcher

    @with_signature(Options)
    def parse(self, keywords: Keywords, **options: Any) -> Query:
        """The query that `search` would answer for a sentence or a list of wishes. Nothing is searched."""
        asked = self._snapshot.read_sentence(keywords) if isinstance(keywords, str) else keywords
        return make_query(asked, self._checker.check(asked, options)[0])

    @with_signature(Position, Options)
    def search(
        self,
        keywords: Keywords | Query,
        *,
        at: str | None = None,
        lat: float | None = None,
        lon: float | None = None,
        x: float | None = None,
        y: float | None = None,
        **options: Any,
    ) -> Answer:
        """The cheapest group of places for a sentence, a list of keywords and `Wish`es, or a whole query."""
        snapshot, statistics = self._snapshot, Statistics()
        origin = snapshot.locator.origin(lat, lon, x, y, at)
        if isinstance(keywords, str):
            keywords = snapshot.read_sentence(keywords)
        checked, cost = self._checker.check(keywords, options)
        asked = ask(snapshot, self._checker, keywords, checked, cost)
        if asked.plain:
            statistics.matching = statistics.lap()
            found = asked.plain.solve(origin.point, len(asked.served), asked.runs)
            statistics.solving = statistics.lap()
            if found:
                return plain_answer(snapshot, origin, asked, found, statistics)
        return self._step_by_step(snapshot, origin, asked, statistics)

    @staticmethod
    def _step_by_step(snapshot: Snapshot, origin: Origin, asked: Asked, statistics: Statistics) -> Answer:
        """The general steps, which serve every query and every choice of parts."""
        query, cost = asked.query, asked.cost
        wishes, warnings = snapshot.match(query)
        request, general = snapshot.request(origin, query.options, cost, statistics)
        servable = filter_wishes(snapshot, request, wishes)
        if request.outing:
            outcome = plan_trips(snapshot, request, servable)
        else:
            ceiling = find_ceiling(snapshot, request, servable)
            problem = collect(snapshot, request, servable, ceiling)
            outcome = solve(snapshot, request, problem)
        if query.options.diverse:
            outcome = diversify(snapshot, request, servable, outcome, query.options.top)
        of_distances = distance_warnings(snapshot, request, servable, outcome, cost.scale, query.options.allow_far)
        return make_answer(snapshot, query, request, servable, outcome, [*warnings, *general, *of_distances])

    @with_signature(Options)
    def search_many(
        self,
        queries: object,
        *,
        at: object = None,
        lat: object = None,
        lon: object = None,
        x: object = None,
        y: object = None,
        workers: int | None = None,
        keep_errors: bool = False,
        **options: Any,
    ) -> "Answers":
        """The answers that `search` would give to many queries, as columns. Plain queries run in one compiled loop.

        `queries` is a data frame or a dictionary with the columns `keywords`, a position and perhaps `id`, or a list
        with each query's keywords. A position given as arguments is a column each, or one value for all.
        `workers` is the number of threads, by default one for each core. A bad query raises `QueryError`, unless
        `keep_errors` makes it a row with the status `error`. The options apply to every query.
        """
        from recoskq.many.query_columns import read_queries
        from recoskq.many.searching import ManySearch

        columns = read_queries(queries, {"at": at, "lat": lat, "lon": lon, "x": x, "y": y}, self._planar)
        return ManySearch(self._snapshot, self._checker, options, self._step_by_step, keep_errors).run(columns, workers)

    @with_signature(GroupOptions, Options)
    def search_group(self, people: Iterable[Person | Mapping[str, Any]], **options: Any) -> Answer:
        """One group of places for a joint visit. It takes the options of `search`, and fills `Answer.people`."""
        from recoskq.people.joint_visit import search_together

        sharing = GroupOptions(**{name: options.pop(name) for name in options_in(GroupOptions) if name in options})
        return search_together(self._snapshot, people, sharing, options, self._checker)

    def changes(self, *, allow_far: bool = False, save: str | os.PathLike[str] | None = None) -> Changes:
        """A batch of changes to the places and the streets, made when the `with` block ends.

        A search sees all of the batch or none of it. If the block or a change fails, none is made.
        `allow_far` accepts a distant position that looks swapped, or is 0,0.
        With `save`, the result is first written to that index, and if it cannot be, no change is made.
        """
        return Changes(self._planar, functools.partial(self._make, allow_far=allow_far, save=save))

    def _make(self, changes: Changes, allow_far: bool, save: str | os.PathLike[str] | None) -> None:
        with self._writing:
            snapshot, names = self._snapshot, self._names
            effect, streets = changes.effects(snapshot.places)
            stack, matcher = snapshot.stack, snapshot.matcher
            if effect.added and not (allow_far or self._planar):
                refuse_if_misplaced(effect.added, stack.layers[0].places.extent)
            metric = snapshot.metric.with_streets(streets) if streets else snapshot.metric
            if effect.gone or effect.added:
                stack = stack.after(*effect)
                if stack.is_stale:
                    stack = stack.rebuilt(self._parts["index"], names["index"])
                matcher = matcher.with_places(stack.places)
                stack.places.editions = self.editions
            snapshot = Snapshot(stack, matcher, metric.with_places(stack.places), self._parts, names, self.registry)
            if save is not None:
                self._save(snapshot, save)
            self._snapshot = snapshot
            self.version += 1
        for follower in list(self.followers):
            follower.refresh()

    def follow(
        self, keywords: Keywords, *, on_change: Callable[[Answer], object] | None = None, **options: Any
    ) -> Follower:
        """Keep a query answered as its user and the places move. It takes the position and options of `search`.

        `on_change` is given the new answer whenever its group differs, in the thread that caused that.
        """
        options = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
        self._checker.check(keywords, {name: value for name, value in options.items() if name not in POSITION})
        if on_change is not None and not callable(on_change):
            raise QueryError(f"on_change={quoted(on_change)} must be a function that takes an answer.")
        follower = Follower(self, keywords, options, on_change, lambda: self.locator)
        if on_change:
            self.followers.add(follower)
            follower.refresh()
        return follower

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a saved index of the places and the streets as they are now.

        If this engine read or wrote that index, and another has written it since, it is refused.
        """
        with self._writing:
            self._save(self._snapshot, path)

    def _save(self, snapshot: Snapshot, path: str | os.PathLike[str]) -> None:
        places = with_annexes_of(self.similarity, self._names["similarity"], snapshot.current(with_streets=True))
        save_index(places, path, editions=self.editions)
