"""The engines that a server offers by name, over the same places, and what it derives from those."""

import copy
import logging
import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import QueryError, RecoskqError, SpecError, cause, listed, quoted
from recoskq.evaluation.words import Words
from recoskq.live.layered_places import LayeredPlaces
from recoskq.live.street_change import StreetChange
from recoskq.text import fold, printable
from recoskq.web.backdrop import Streets, backdrop
from recoskq.web.completions import Completer

_log = logging.getLogger("recoskq")

# Enough keywords for every way of ordering a route that compiles, and one that no label explains.
_WARMING_KEYWORDS, _STRANGE_KEYWORD = 12, "somewhere snug to dawdle"


class Backends:
    def __init__(self, engines: Mapping[str, Engine]) -> None:
        if len({(len(engine.places), engine.places.planar) for engine in engines.values()}) != 1:
            raise SpecError("Give one or more engines over the same places: Engine(first.places, ...).")
        self._engines, self.first = dict(engines), next(iter(engines.values()))
        self.planar = self.first.places.planar
        metrics = [engine.metric for engine in engines.values()]
        self._streets = Streets(next((each for each in metrics if hasattr(each.function, "annexes")), metrics[0]))
        self._words = {engine: Words(engine.similarity) for engine in engines.values()}
        self._last_completer = Completer(self.first.places)
        self._changing = threading.Lock()

    def __getitem__(self, name: str | None) -> Engine:
        if name is None:
            return self.first
        if engine := self._engines.get(name):
            return engine
        raise QueryError(f"There is no backend {quoted(name)}. Choose from: {listed(self._engines)}.")

    @property
    def completer(self) -> Completer:
        """Made anew only when a term has come or gone, since that reads every place."""
        places = self.first.metric.places
        if self._last_completer.vocabulary is not places.vocabulary:
            self._last_completer = Completer(places)
        return self._last_completer

    def backdrop(self, box: Sequence[float]) -> dict[str, Any]:
        return backdrop(self.first.metric.places, self._streets, box)

    def score(self, name: str | None, keyword: str, term: str) -> tuple[float, list[str]]:
        """The score of any two words, and warnings about them."""
        pair, words = [keyword.strip(), term.strip()], copy.copy(self._words[self[name]])
        for word in pair:
            if not fold(word):
                raise QueryError(f"{quoted(word)} is no word. Give two, such as vet and dentist.")
        words.warnings = []
        (score,) = words.scores([pair])
        unknown = [f"This backend does not know {quoted(word)}." for word in pair if not (score or words.knows(word))]
        return round(score, 6), list(dict.fromkeys(words.warnings + unknown))

    def describe(self) -> dict[str, Any]:
        places = self.first.metric.places
        positions, extent = _present(places)
        return {
            "places": len(positions),
            "planar": places.planar,
            "extent": extent.tolist(),
            "start": _central(positions),
            "examples": self.completer.examples,
            "credit": places.credit,
            "backends": {
                name: {kind: os.path.split(part)[1] for kind, part in engine.part_names.items()}
                for name, engine in self._engines.items()
            },
        }

    def warm_up(self) -> None:
        """Compile and load now what a request would otherwise wait for."""
        start, keywords = _central(self.first.places.positions), self.completer.commonest[:_WARMING_KEYWORDS]
        self.backdrop(start * 2)
        for engine in self._engines.values():
            for wanted, cost in ((keywords, "type1"), ([*keywords[:2], _STRANGE_KEYWORD], "type4:phi1=1")):
                # A backend need not serve every kind of search.
                with suppress(RecoskqError):
                    engine.search(wanted, at=f"{start[0]},{start[1]}", cost=cost, time_limit=0.05).to_dict()

    def change(self, steps: Sequence[dict[str, Any]], save: str | os.PathLike[str] | None) -> dict[str, Any]:
        """Make the changes in every backend. A faulty change is refused by the first, and so made in none."""
        with self._changing:
            for name, engine in self._engines.items():
                try:
                    # The first is the one that is saved, so it must refuse a street that it lacks.
                    _apply([step for step in steps if engine is self.first or _concerns(step, engine)], engine)
                except Exception as error:
                    if engine is self.first:
                        raise
                    # It would go on answering from the old places.
                    self._engines = {other: kept for other, kept in self._engines.items() if other != name}
                    _log.error("The backend %r is withdrawn: it failed a change. %s", name, printable(cause(error)))
            return {"version": self.first.version, "saved": save is not None and self._save(save)}

    def _save(self, path: str | os.PathLike[str]) -> bool:
        try:
            self.first.save(path)
        except RecoskqError as error:
            _log.error("%s", printable(str(error)))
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


def _apply(steps: Sequence[dict[str, Any]], engine: Engine) -> None:
    with engine.changes() as changes:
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
