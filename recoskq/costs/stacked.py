"""Calls a function that was written for one group on thousands of groups at once.

A monotone cost may fall as a place moves away, so the search must price every match at least once, and a call for each
takes 5 µs. But most costs use only NumPy's arithmetic and reductions. Those work just as well on a stand-in that
carries one more, hidden, axis for the groups. A function that does anything else with it, such as an `if`, raises an
error, and is from then on called for each group in turn.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.mixins import NDArrayOperatorsMixin

from recoskq.kernels.layout import Array

# Fewer groups than this are not worth the stand-in and its check.
_FEWEST = 24

_REDUCTIONS = ("max", "min", "sum", "mean", "prod", "std", "var", "any", "all", "ptp", "median")


class StackedCalls:
    """Gives a function's result for each row of its arguments: as an array, or else as a list of what it returned."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._takes_stacks, self._is_tried = function, True, False

    def __call__(self, *arrays: Array) -> Array | list[Any]:
        if self._takes_stacks and len(arrays[0]) >= _FEWEST:
            if (results := self._all_at_once(arrays)) is not None:
                return results
            self._takes_stacks = False
        return list(map(self._function, *arrays))

    def _all_at_once(self, arrays: tuple[Array, ...]) -> Array | None:
        """None unless the function took the stand-ins, and plain calls on some of the groups give the same.

        A function may catch the stand-in's error and go another way. So the first time, groups of all prices are
        checked, and after that the dearest.
        """
        try:
            with np.errstate(all="ignore"):
                results = np.asarray(self._function(*map(_Stack, arrays)).rows, np.float64)
            rows = [results.argmax()] if self._is_tried else results.argsort()[:: -(len(results) // _FEWEST)]
            is_same = results.shape == (len(arrays[0]),) and all(
                math.isclose(results[row], self._function(*(array[row].copy() for array in arrays)), rel_tol=1e-12)
                for row in rows
            )
        except Exception:
            return None
        self._is_tried = True
        return results if is_same else None


class _Stack(NDArrayOperatorsMixin):
    """Stands in for one array, and holds in `rows` what that array is for each group."""

    __slots__ = ("rows",)

    def __init__(self, rows: Array) -> None:
        self.rows = rows

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape[1:]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> "_Stack":
        return _Stack(self.rows.transpose(0, *range(len(self.shape), 0, -1)))

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        raise TypeError("The groups may differ in this.")

    def __array__(self, *arguments: Any, **options: Any) -> Array:
        raise TypeError("This is several arrays.")

    def __getitem__(self, index: Any) -> "_Stack":
        parts = index if isinstance(index, tuple) else (index,)
        if not all(part is None or type(part) in (int, slice) for part in parts):
            raise TypeError("An array as an index could move the hidden axis.")
        return _Stack(self.rows[(slice(None), *parts)])

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # `total += part` may leave a number's old value as it is, but it must not do so with an array's.
        if [each.shape for each in options.get("out", ())] == [()]:
            del options["out"]
        if method != "__call__" or options or ufunc.signature or ufunc.nout != 1:
            return NotImplemented
        return _Stack(ufunc(*_aligned(inputs)))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        name = {"amax": "max", "amin": "min"}.get(function.__name__, function.__name__)
        if name in _REDUCTIONS:
            return getattr(arguments[0], name)(*arguments[1:], **options)
        if name in ("where", "clip") and len(arguments) == 3 and not options:
            return _Stack(function(*_aligned(arguments)))
        return NotImplemented

    def __getattr__(self, name: str) -> Callable[..., "_Stack"]:
        if name not in _REDUCTIONS:
            raise AttributeError(name)

        def reduced(axis: Any = None, **options: Any) -> _Stack:
            if options.keys() - {"initial", "keepdims", "ddof"}:
                raise TypeError("Other options could hold arrays.")
            axes = normalize_axis_tuple(range(len(self.shape)) if axis is None else axis, len(self.shape))
            return _Stack(getattr(np, name)(self.rows, axis=tuple(each + 1 for each in axes), **options))

        return reduced


def _aligned(inputs: tuple[Any, ...]) -> list[Any]:
    """The inputs as arrays that broadcast as those of one group would, with the hidden axis in front."""
    rank = max(len(each.shape) if isinstance(each, _Stack) else np.ndim(each) for each in inputs)
    return [
        each.rows.reshape(len(each.rows), *[1] * (rank - len(each.shape)), *each.shape)
        if isinstance(each, _Stack)
        else each
        for each in inputs
    ]
