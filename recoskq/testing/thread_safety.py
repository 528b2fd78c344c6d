"""Checks that a part keeps no state that one call, thread or data set could spoil for another."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from types import FrameType
from typing import Any, TypeAlias

import numpy as np

from recoskq.kernels import Array
from recoskq.testing.kit import Kit, require

# Calls that return numbers, each under the words that a message gives it.
Calls: TypeAlias = Mapping[str, Callable[[], Any]]

_TRUSTED = {*sys.stdlib_module_names, "recoskq", "numpy", "numba", "llvmlite"}

# A part that is slow, or holds a lock, is waited for this long at each line, and interrupted this long in all.
_WAIT, _SECONDS = 0.05, 1.0


def _interleaved(calls: Calls, pool: ThreadPoolExecutor) -> list[tuple[str, Any]]:
    """Makes each call, and at each line of the part that it reaches lets another thread make a different one.

    Left alone, a short call is hardly ever interrupted, and a race would show only by luck.
    """
    names, deadline = list(calls), time.monotonic() + _SECONDS
    others: list[tuple[str, Future[Any]]] = []
    seen: set[object] = set()

    def interrupt(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals.get("__name__", "").partition(".")[0] in _TRUSTED or time.monotonic() > deadline:
            return None
        if (line := (frame.f_code, frame.f_lineno, event)) not in seen:
            seen.add(line)
            other = names[len(others) % len(names)]
            others.append((other, pool.submit(calls[other])))
            wait([others[-1][1]], _WAIT)
        return interrupt

    found, before = [], sys.gettrace()
    sys.settrace(interrupt)
    try:
        for name in names[::-3]:
            seen.clear()
            found.append((name, calls[name]()))
    finally:
        sys.settrace(before)
    return found + [(name, future.result()) for name, future in others]


def _results(calls: Calls) -> dict[str, Array]:
    return {name: np.array(call(), np.float64) for name, call in calls.items()}


def _require_same(found: Iterable[tuple[str, Any]], expected: Mapping[str, Array], when: str, fix: str) -> None:
    for name, result in found:
        right = expected[name]
        same = np.shape(result) == right.shape and np.allclose(result, right, 1e-9, 1e-6, equal_nan=True)
        require(same, f"{name} gives another result {when}. {fix}")


class SharedKit(Kit):
    """The base of the kits whose part serves many queries at once."""

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        """Gets the part ready for some places, and returns calls of it."""
        raise NotImplementedError

    def test_it_repeats_its_results(self) -> None:
        expected, calls = _results(self._calls(self.make())), self._calls(self.make())
        # Not copied, as the engine also keeps one result while it asks for the next.
        found = [(name, calls[name]()) for name in reversed(list(calls))]
        fix = "Seed any randomness afresh in each call, and never write into an array that was returned before."
        _require_same(found, expected, "after other calls", fix)

    def test_threads_get_the_same_answers(self) -> None:
        expected, calls = _results(self._calls(self.make())), self._calls(self.make())
        fix = "Keep a call's working state in local variables, not on self or in the module."
        try:
            with ThreadPoolExecutor(4) as pool:
                found = _interleaved(calls, pool)
                # Compiled code has no lines to stop at, so the calls also run side by side.
                found += zip(calls, pool.map(lambda call: call(), calls.values()), strict=True)
        except Exception as error:
            raise AssertionError(f"It fails when threads share it ({error!r}). {fix}") from error
        _require_same(found, expected, "when threads share the part", fix)

    def test_it_serves_two_data_sets_at_once(self) -> None:
        part = self.make()
        calls = self._calls(part)
        expected = _results(calls)
        _results(self._calls(part, other_places=True))
        fix = "Return a new object for each data set, not self."
        try:
            found = _results(calls).items()
        except Exception as error:
            raise AssertionError(f"It fails once it has also been given other places ({error!r}). {fix}") from error
        _require_same(found, expected, "once the part has also been given other places", fix)
