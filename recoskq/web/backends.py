"""The engines that a server offers by name, all over the same places, with their completions and map backdrops."""

import copy
import gc
import logging
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any, TypeVar

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.container import check_target
from recoskq.data.editions import Superseded, edition_at, locked
from recoskq.data.hours_column import is_hours
from recoskq.data.open_index import open_index
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import QueryError, RecoskqError, SpecError, cause, listed, quoted
from recoskq.evaluation.words import Words
from recoskq.geometry.street_change import StreetChange
from recoskq.live.layered_places import LayeredPlaces
from recoskq.maps.backdrop import Streets, backdrop, coverage
from recoskq.maps.cards import wheelchair_condition
from recoskq.maps.guide import guide
from recoskq.maps.kinds import glossary_of
from recoskq.text import fold, printable
from recoskq.web.completions import Completer

Choice = TypeVar("Choice")

_log = logging.getLogger("recoskq")

# The warm-up uses enough keywords to compile every method of ordering a route, and a keyword that matches no label, so
# that the similarity loads its model.
_WARMING_KEYWORDS, _STRANGE_KEYWORD = 12, "somewhere snug to dawdle"
_WARMING_SENTENCE = "two museums and then lunch"

# Seconds for which a request waits for another process that is writing the index.
_PATIENCE = 10.0

# Makes the same backends over other places.
Remake = Callable[[Places], Mapping[str, Engine]]


class Backends:
    """The server's engines by name, which it keeps in step as changes arrive.

    Changes are written to the index `save`. If another writer has changed that file, `remake` makes new engines from
    it, and the changes are applied to those.
    """

    def __init__(
        self, engines: Mapping[str, Engine], save: str | os.PathLike[str] | None = None, remake: Remake | None = None
    ) -> None:
        if len({(len(engine.places), engine.places.planar) for engine in engines.values()}) != 1:
            raise SpecError("Give one or more engines over the same places: Engine(first.places, ...).")
        self._offer(engines)
        self.planar = self.first.places.planar
        self._words = {name: Words(engine.similarity) for name, engine in engines.items()}
        self._last_completer = Completer(self.first.places, glossary_of(self.first.similarity))
        self._save, self._remake, self._changing = save, remake, threading.Lock()
        if save is not None:
            self.first.editions.expect(save, edition_at(save))

    def _offer(self, engines: Mapping[str, Engine]) -> None:
        metrics = [engine.metric for engine in engines.values()]
        self._streets = Streets(next((each for each in metrics if hasattr(each.function, "annexes")), metrics[0]))
        self._engines, self.first = dict(engines), next(iter(engines.values()))

    def __getitem__(self, name: str | None) -> Engine:
        return self._named(name, self._engines)

    def _named(self, name: str | None, choices: Mapping[str, Choice]) -> Choice:
        if name is None:
            return next(iter(choices.values()))
        if name in choices and name in self._engines:
            return choices[name]
        raise QueryError(f"There is no backend {quoted(name)}. Choose from: {listed(self._engines)}.")

    @property
    def completer(self) -> Completer:
        """The completer of keywords. Making one reads every place, so it is kept until a term comes or goes."""
        places = self.first.metric.places
        if self._last_completer.vocabulary is not places.vocabulary:
            self._last_completer = Completer(places, glossary_of(self.first.similarity))
        return self._last_completer

    def backdrop(self, box: Sequence[float]) -> dict[str, Any]:
        return {"version": self.first.version, **backdrop(self.first.metric.places, self._streets, box)}

    def score(self, name: str | None, keyword: str, term: str) -> tuple[float, list[str]]:
        """The score of any two words, and warnings about them."""
        pair, words = [keyword.strip(), term.strip()], copy.copy(self._named(name, self._words))
        for word in pair:
            if not fold(word):
                raise QueryError(f"{quoted(word)} is no word. Give two, such as vet and dentist.")
        words.warnings = []
        (score,) = words.scores([pair])
        unknown = [f"This backend does not know {quoted(word)}." for word in pair if not (score or words.knows(word))]
        return round(score, 6), list(dict.fromkeys(words.warnings + unknown))

    def describe(self, language: str = "") -> dict[str, Any]:
        places = self.first.metric.places
        positions, extent = _present(places)
        keys = places.layers[0][1].attributes.keys.words if places.layers[0][1].attributes else ()
        return {
            "places": len(positions),
            "planar": places.planar,
            "extent": extent.tolist(),
            "start": _central(positions),
            "examples": self.completer.examples(language),
            "credit": places.credit,
            **coverage(places),
            "backends": {
                name: {kind: os.path.split(part)[1] for kind, part in engine.part_names.items()}
                for name, engine in self._engines.items()
            },
            "page_backend": self._for_the_page(),
            "comparable": self._comparable(),
            "has_hours": any(map(is_hours, keys)),
            "wheelchair": wheelchair_condition(keys),
        }

    def _for_the_page(self) -> str:
        """The first backend that follows streets and has the default similarity, or else the default."""
        walking = (
            name
            for name, engine in self._engines.items()
            if follows_streets(engine) and engine.specs["similarity"] == self.first.specs["similarity"]
        )
        return next(walking, next(iter(self._engines)))

    def _comparable(self) -> dict[str, list[str]]:
        """For each backend, those that have its similarity and its distance, and so give a group the same cost."""
        measures = {name: (each.specs["similarity"], each.specs["distance"]) for name, each in self._engines.items()}
        return {name: [other for other in measures if measures[other] == own] for name, own in measures.items()}

    def warm_up(self) -> None:
        """Compile and load now what a request would otherwise wait for."""
        start, keywords = _central(self.first.places.positions), self.completer.commonest[:_WARMING_KEYWORDS]
        self.backdrop(start * 2)
        self.first.locator.complete("a")
        for engine in self._engines.values():
            for wanted, cost in ((keywords, "type1"), ([*keywords[:2], _STRANGE_KEYWORD], "type4:phi1=1")):
                # A backend need not serve every kind of search.
                with suppress(RecoskqError):
                    guide(engine.search(wanted, at=f"{start[0]},{start[1]}", cost=cost, time_limit=0.05))
        with suppress(RecoskqError):
            engine, at = self[self._for_the_page()], f"{start[0]},{start[1]}"
            engine.parse(_WARMING_SENTENCE)
            engine.search(keywords[:2], at=at, end="start", depart="now", time_limit=0.05).to_ics()

    def change(self, steps: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Make the changes on disk, and then in every backend. If they are faulty or cannot be saved, none is made."""
        with self._changing:
            with nullcontext() if self._save is None else locked(self._save, _PATIENCE):
                remade = self._caught_up()
                (_, first), *others = (remade or self._engines).items()
                # The first is the one that is saved, so it must refuse a street that it lacks.
                _apply(steps, first, self._save)
            failed = {name for name, engine in others if not _follows(steps, name, engine)}
            # A backend that failed would go on answering from the old places.
            kept = {name: engine for name, engine in (remade or self._engines).items() if name not in failed}
            if remade:
                self._offer(kept)
            else:
                self._engines = kept
            return {"version": first.version, "saved": self._save is not None}

    def _caught_up(self) -> Mapping[str, Engine] | None:
        """If another writer has changed the saved index, new engines over its places. They are not yet in use."""
        if self._save is None:
            return None
        check_target(self._save)
        if self._remake is None or not self.first.editions.is_superseded(self._save):
            return None
        # Backends that were replaced earlier hold their models in reference cycles, which a server seldom collects.
        gc.collect()
        try:
            engines = self._remake(open_index(self._save))
        except (RecoskqError, OSError) as error:
            raise Superseded(f"Another writer has changed the index, which cannot be served now. {error}") from None
        first = next(iter(engines.values()))
        if first.places.planar != self.planar:
            raise Superseded("Another writer has given the index another kind of coordinates. Restart the server.")
        first.version = self.first.version
        _log.warning("Another writer has changed %s, so it was read again.", quoted(os.fspath(self._save)))
        return engines


def follows_streets(engine: Engine) -> bool:
    return hasattr(engine.metric.function, "annexes")


def _follows(steps: Sequence[dict[str, Any]], name: str, engine: Engine) -> bool:
    """Make in a further backend the changes that the first has made, and tell whether it could."""
    try:
        _apply([step for step in steps if _concerns(step, engine)], engine)
    except Exception as error:
        _log.error("The backend %r is withdrawn: it failed a change. %s", name, printable(cause(error)))
        return False
    return True


def _concerns(step: dict[str, Any], engine: Engine) -> bool:
    """False for a change to a street that this backend does not have."""
    try:
        if "street" in step:
            engine.metric.with_streets([StreetChange(str(step["street"]), 1.0)])
    except RecoskqError:
        return False
    return True


def _apply(steps: Sequence[dict[str, Any]], engine: Engine, save: str | os.PathLike[str] | None = None) -> None:
    with engine.changes(save=save) as changes:
        for step in steps:
            getattr(changes, step["action"])(**{key: value for key, value in step.items() if key != "action"})


def _present(places: Places) -> tuple[Array, Array]:
    """The positions of the places that are not removed, and their extent. `Engine.places` would copy every column."""
    if not isinstance(places, LayeredPlaces):
        return places.positions, places.extent
    axes = places.positions.T.compress(places.removed == 0, axis=1)
    return axes.T, np.array([axes.min(axis=1), axes.max(axis=1)])


def _central(positions: Array) -> list[float]:
    """The position of a place near the median, which unlike the middle of the extent is never in the sea."""
    sample = positions[:: len(positions) // 4096 + 1]
    position: list[float] = sample[np.abs(sample - np.median(sample, axis=0)).sum(axis=1).argmin()].tolist()
    return position
