"""Remembers the steps that are declared, until Numba is there to be told of them."""

import threading
from collections.abc import Callable
from typing import Any

Teller = Callable[[Callable[..., Any], bool], None]

_lock = threading.Lock()
_waiting: list[tuple[Callable[..., Any], bool]] = []
_tellers: list[Teller] = []


def declare(function: Callable[..., Any], is_inlined: bool) -> None:
    with _lock:
        _waiting.append((function, is_inlined))
        _tell()


def tell_of_all(teller: Teller) -> None:
    """Call `teller` for each step so far, and for each later one."""
    with _lock:
        _tellers.append(teller)
        _tell()


def _tell() -> None:
    while _tellers and _waiting:
        _tellers[0](*_waiting.pop())
