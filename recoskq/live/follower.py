"""A query that stays answered as its user and the places move."""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

from recoskq.answer import Answer

if TYPE_CHECKING:
    from recoskq.engine import Engine

_POSITION = ("lat", "lon", "x", "y", "at")


class Follower:
    """Made by `Engine.follow`. With no `on_change`, it searches again only when it is asked."""

    def __init__(
        self,
        engine: "Engine",
        keywords: str | Iterable[str],
        options: dict[str, Any],
        on_change: Callable[[Answer], object] | None,
    ) -> None:
        self._engine, self._options, self._on_change = engine, options, on_change
        self._keywords = (
            list(keywords) if isinstance(keywords, Iterable) and not isinstance(keywords, str) else keywords
        )
        self._lock = threading.RLock()
        self._version = engine.version
        self._answer = engine.search(self._keywords, **options)
        self._told = _group(self._answer)

    @property
    def answer(self) -> Answer:
        """The answer for the latest position and the latest places."""
        with self._lock:
            if self._version != self._engine.version:
                self._search(self._options)
            return self._answer

    def poll(self) -> bool:
        """Whether the group has changed since `poll` or `move` last said so."""
        with self._lock:
            before, self._told = self._told, _group(self.answer)
            return before != self._told

    def move(
        self,
        *,
        lat: float | None = None,
        lon: float | None = None,
        x: float | None = None,
        y: float | None = None,
        at: str | None = None,
    ) -> bool:
        """Give the user's new position. Returns what `poll` does."""
        with self._lock:
            self._search(self._options | dict(zip(_POSITION, (lat, lon, x, y, at), strict=True)))
            return self.poll()

    def refresh(self) -> None:
        """After a batch of changes. That is made already, so a fault here is logged, and not blamed on it."""
        try:
            _ = self.answer
        except Exception:
            logging.getLogger("recoskq").exception("A followed query, or its on_change, failed.")

    def _search(self, options: dict[str, Any]) -> None:
        version, before = self._engine.version, _group(self._answer)
        self._answer = self._engine.search(self._keywords, **options)
        self._version, self._options = version, options
        if self._on_change and _group(self._answer) != before:
            self._on_change(self._answer)

    def close(self) -> None:
        """Stop calling `on_change`."""
        self._on_change = None
        self._engine.followers.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _group(answer: Answer) -> set[str]:
    return {match.place.id for match in answer.matches}
