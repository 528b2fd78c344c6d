"""A query that stays answered as its user and the places move."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Protocol, Self

from recoskq.answer import Answer
from recoskq.geometry.locator import Locator
from recoskq.query.options import POSITION
from recoskq.query.query import Keywords
from recoskq.space import arguments_of


class Followed(Protocol):
    """What a follower needs of its engine."""

    version: int
    followers: set["Follower"]

    def search(self, keywords: Any, **options: Any) -> Answer: ...


class Follower:
    """A query that stays answered, from `Engine.follow`. With no `on_change`, it searches again only when asked."""

    def __init__(
        self,
        engine: Followed,
        keywords: Keywords,
        options: dict[str, Any],
        on_change: Callable[[Answer], object] | None,
        locator: Callable[[], Locator],
    ) -> None:
        self._engine, self._on_change = engine, on_change
        self._options = {name: value for name, value in options.items() if name not in POSITION}
        self._keywords = list(keywords) if isinstance(keywords, Iterator | list) else keywords
        self._lock = threading.Lock()
        self._news: deque[Answer] = deque()
        self._delivering = threading.Lock()
        self._version = engine.version
        self._answer = engine.search(self._keywords, **options)
        self._told, self._locator = _group(self._answer), locator
        self._place = locator().id_of(options.get("at"))

    @property
    def answer(self) -> Answer:
        """The answer for the latest position and the latest places."""
        with self._lock:
            if self._version != self._engine.version:
                # The user stays with a place, or where that was last.
                position = (self._place and self._locator().position_of(self._place)) or self._answer.origins[0]
                self._search(dict(zip(arguments_of(self._answer.planar), position, strict=True)))
            answer = self._answer
        self._deliver()
        return answer

    def poll(self) -> bool:
        """Whether the group has changed since `poll` or `move` last said so."""
        group = _group(self.answer)
        with self._lock:
            before, self._told = self._told, group
        return before != group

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
            self._search({"lat": lat, "lon": lon, "x": x, "y": y, "at": at}, is_move=True)
        return self.poll()

    def refresh(self) -> None:
        """After a batch of changes. That is made already, so a fault here is logged, and not blamed on it."""
        try:
            _ = self.answer
        except Exception:
            logging.getLogger("recoskq").exception("A followed query, or its on_change, failed.")

    def _search(self, position: dict[str, Any], is_move: bool = False) -> None:
        version, before = self._engine.version, _group(self._answer)
        self._answer = self._engine.search(self._keywords, **self._options, **position)
        self._version = version
        if is_move:
            self._place = self._locator().id_of(position["at"])
        if self._on_change and _group(self._answer) != before:
            self._news.append(self._answer)

    def _deliver(self) -> None:
        """Call `on_change` in order, and outside the lock, since it may make changes that other followers await."""
        while self._news and self._delivering.acquire(blocking=False):
            try:
                if self._news and (answer := self._news.popleft()) and (on_change := self._on_change):
                    on_change(answer)
            finally:
                self._delivering.release()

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
