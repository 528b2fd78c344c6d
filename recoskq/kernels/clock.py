"""The clock of time limits, which leaves out compiling and loading."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _WorkingClock:
    """A clock that stands still while any thread compiles, since compiling holds up all threads."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), 0
        # The seconds for which it has stood still before, and when it stopped if it stands still now.
        self.state: tuple[float, float | None] = 0.0, None

    def stop(self) -> None:
        with self._lock:
            self._holders += 1
            paused, stopped = self.state
            self.state = paused, stopped or time.perf_counter()

    def go_on(self) -> None:
        with self._lock:
            self._holders -= 1
            paused, stopped = self.state
            if stopped and not self._holders:
                self.state = paused + time.perf_counter() - stopped, None

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.go_on()


working_clock = _WorkingClock()


def working_time() -> float:
    """Seconds on a clock that does not count compiling and loading kernels."""
    paused, stopped = working_clock.state
    return (stopped or time.perf_counter()) - paused


class Clock:
    """A search's time limit, in seconds from now."""

    __slots__ = ("_limit", "_start")

    def __init__(self, limit: float) -> None:
        self._limit, self._start = limit, working_time()

    def is_late(self) -> bool:
        return working_time() - self._start >= self._limit

    def seconds_left(self) -> float:
        return max(0.0, self._limit - (working_time() - self._start))
