"""One function over many tasks, on this machine's cores or on a Dask cluster, streaming and in order."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from recoskq.workers import check_workers

__all__ = ["check_workers", "spread"]

Task = TypeVar("Task")
Result = TypeVar("Result")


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
