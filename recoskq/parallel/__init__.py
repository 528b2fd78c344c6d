"""One function over many tasks, on this machine's cores or on a Dask cluster, streaming and in order."""

import numbers
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from recoskq.errors import QueryError, quoted

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_WORKERS = 1_024


def check_workers(workers: object, scheduler: object) -> None:
    is_count = isinstance(workers, numbers.Integral) and not isinstance(workers, bool)
    if workers is not None and not (is_count and workers in range(1, MAX_WORKERS + 1)):
        raise QueryError(f"workers={quoted(workers)} must be a whole number from 1 to {MAX_WORKERS}.")
    if workers is not None and scheduler is not None:
        raise QueryError("A cluster has its own workers. Give either workers or scheduler.")


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int | None = None, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """The result of the work on each task, in order. Only a few tasks are ever taken ahead.

    `workers` is the number of processes, by default one for each core. Each process unpickles `work` once.
    """
    check_workers(workers, scheduler)
    if scheduler is not None:
        from recoskq.parallel.cluster import on_cluster

        return on_cluster(work, tasks, scheduler)
    from recoskq.parallel.cores import on_cores

    return on_cores(work, tasks, workers)
