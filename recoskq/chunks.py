"""Work on a long array, a slice at a time."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def in_chunks(work: Callable[[slice], Any], count: int, size: int) -> list[Any]:
    """The results of the work on each slice of that size, using a few cores."""
    parts = [slice(start, start + size) for start in range(0, count, size)]
    if len(parts) < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, parts))
