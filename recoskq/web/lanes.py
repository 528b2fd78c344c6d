"""Threads for the work of requests, in a lane for each kind, so that slow work never stands before quick work."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from recoskq.web.failures import Overloaded

Result = TypeVar("Result")


class Lane:
    """A pool of threads with a bounded queue.

    Up to `waiting` jobs wait for a thread, each for `patience` seconds. Any other is refused with `Overloaded`.
    """

    def __init__(self, threads: int, waiting: int, patience: float) -> None:
        self._pool, self._free = ThreadPoolExecutor(threads, "recoskq"), asyncio.Semaphore(threads)
        self._room, self._patience = waiting, patience

    async def run(self, job: Callable[..., Result], *arguments: Any) -> Result:
        await (self._wait() if self._free.locked() else self._free.acquire())
        try:
            return await self._outcome(asyncio.get_running_loop().run_in_executor(self._pool, job, *arguments))
        finally:
            self._free.release()

    async def _outcome(self, job: asyncio.Future[Result]) -> Result:
        return await job

    async def _wait(self) -> None:
        if not self._room:
            raise Overloaded
        self._room -= 1
        try:
            async with asyncio.timeout(self._patience):
                await self._free.acquire()
        except TimeoutError:
            raise Overloaded from None
        finally:
            self._room += 1


class SteadfastLane(Lane):
    """A lane that reports a begun job's result even if the server is forced to stop, since its thread goes on."""

    async def _outcome(self, job: asyncio.Future[Result]) -> Result:
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            return await job


class Lanes:
    def __init__(self) -> None:
        self.quick = Lane(threads=8, waiting=256, patience=1.0)
        self.wordy = Lane(threads=4, waiting=64, patience=2.0)  # what may call a model many times
        self.hard = Lane(threads=4, waiting=16, patience=1.0)
        self.drawing = Lane(threads=2, waiting=32, patience=2.0)
        self.changing = SteadfastLane(threads=1, waiting=64, patience=10.0)
