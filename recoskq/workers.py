"""How many threads or processes share some work."""

import numbers
import os

from recoskq.errors import QueryError, quoted

MAX_WORKERS = 1_024


def check_workers(workers: object, scheduler: object = None) -> None:
    is_count = isinstance(workers, numbers.Integral) and not isinstance(workers, bool)
    if workers is not None and not (is_count and workers in range(1, MAX_WORKERS + 1)):
        raise QueryError(f"workers={quoted(workers)} must be a whole number from 1 to {MAX_WORKERS}.")
    if workers is not None and scheduler is not None:
        raise QueryError("A cluster has its own workers. Give either workers or scheduler.")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
