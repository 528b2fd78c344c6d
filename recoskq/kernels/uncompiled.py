"""Runs a small call of a kernel as plain Python, from the same source and on the same memory.

For one small query, that takes far less time than importing Numba, let alone compiling.
"""

import ctypes
import functools
import itertools
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from recoskq.kernels.clock import working_clock
from recoskq.kernels.layout import Array, Record

# After this many seconds of plain Python, the work justifies compiling.
_ALLOWANCE = 1.0

_seconds_left = ContextVar("seconds_left", default=0.0)
_deadline = ContextVar("deadline", default=math.inf)
_reads = itertools.count()


@contextmanager
def uncompiled_if_small() -> Iterator[None]:
    """For a process that asks one query. In this block and thread, small kernels are not compiled or loaded."""
    token = _seconds_left.set(_ALLOWANCE)
    try:
        yield
    finally:
        _seconds_left.reset(token)


def has_time() -> bool:
    return _seconds_left.get() > 0


def run(function: Callable[..., Any], arguments: tuple[Any, ...], may_stop: bool) -> Any:
    """Call a kernel as plain Python. Time limits do not count the call, so the answer is that of compiled code.

    With `may_stop`, it raises TimeoutError once the seconds that are allowed for plain Python are spent.
    """
    start = time.process_time()
    token = _deadline.set(start + _seconds_left.get() if may_stop else math.inf)
    try:
        with working_clock.stopped():
            return function(*map(_plain, arguments))
    finally:
        _deadline.reset(token)
        _seconds_left.set(_seconds_left.get() - (time.process_time() - start))


def _stop_if_late() -> None:
    """Every long loop of a kernel reads an array, so reads call this. Only a few of them look at the clock."""
    if next(_reads) % 1024 == 0 and time.process_time() > _deadline.get():
        raise TimeoutError


def record_at(address: int, index: int, kind: np.dtype[np.void]) -> Record:
    """In a kernel: item `index` of the array of that record type at an address."""
    return _structure(kind).from_address(address + index * kind.itemsize)


def _plain(value: Any) -> Any:
    """The value with Python's numbers in place of NumPy's, which are slow and overflow at 32 bits."""
    if isinstance(value, np.ndarray):
        return _Records(value) if value.dtype.names else _Numbers(value)
    if isinstance(value, tuple):
        return type(value)(*map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


class _Numbers:
    def __init__(self, array: Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        _stop_if_late()
        return _plain(self._array[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array[index] = value


class _Records:
    """As in compiled code, an item refers to the array's memory, and assigning one copies it."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self._items = (_structure(array.dtype) * len(array)).from_address(array.ctypes.data)

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        _stop_if_late()
        return _Records(self._array[index]) if type(index) is slice else self._items[index]

    def __setitem__(self, index: int, value: Record) -> None:
        self._items[index] = value


@functools.cache
def _structure(kind: np.dtype[np.void]) -> Any:
    """The record type for ctypes, whose fields are many times quicker to read than those of NumPy's records."""
    names = kind.names or ()
    arrays = [name for name in names if kind[name].shape]
    fields = [(f"_{name}" if name in arrays else name, _c_type(kind[name])) for name in names]
    properties = {name: property(functools.partial(_array_field, f"_{name}", kind[name])) for name in arrays}
    return type("Record", (ctypes.Structure,), {"_fields_": fields, **properties})


def _c_type(kind: np.dtype[Any]) -> Any:
    if kind.shape:
        return _c_type(kind.base) * (kind.itemsize // kind.base.itemsize)
    return _structure(kind) if kind.names else np.ctypeslib.as_ctypes_type(kind)


def _array_field(name: str, kind: np.dtype[Any], record: Record) -> Any:
    items = getattr(record, name)
    return _Numbers(np.frombuffer(items, kind.base).reshape(kind.shape)) if kind.base.names is None else items
