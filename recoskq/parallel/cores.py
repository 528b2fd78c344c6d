"""Work on this machine. This process works too, and starts the others only once the job has proved long enough."""

import gc
import logging
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import Any, NamedTuple

from recoskq.errors import cause

# Seconds of work after which other processes are started. Each takes about a second to be of use.
_ALONE = 0.2

# For each other process: how many tasks it is sent ahead, and how many results may wait for a slow one before them.
_SENT, _WAITING = 3, 64

_log = logging.getLogger("recoskq")

# In a worker process, this holds the function to run on each task.
_work: Any = None


class _Slot(NamedTuple):
    task: Any
    future: "Future[Any] | None"
    result: Any = None


def on_cores(work: Callable[[Any], Any], tasks: Iterable[Any], workers: int | None) -> Generator[Any, None, None]:
    crew, slots, start = _Crew(work, workers), deque[_Slot](), time.monotonic()
    try:
        for task in tasks:
            if time.monotonic() - start > _ALONE:
                crew.start()
            future = crew.offer(task)
            slots.append(_Slot(task, future, None if future else work(task)))
            while slots and (not slots[0].future or slots[0].future.done() or len(slots) > _WAITING * crew.size):
                yield crew.result(slots.popleft())
        while slots:
            yield crew.result(slots.popleft())
    finally:
        crew.stop()


class _Crew:
    """The worker processes. If they fail for any reason, the main process does their tasks."""

    def __init__(self, work: Callable[[Any], Any], workers: int | None) -> None:
        self._work, self._workers, self.size = work, workers, 1
        self._is_started = workers == 1
        self._pool: Any = None
        self._ready: Future[Any] = Future()
        self._sent: list[Future[Any]] = []

    def start(self) -> None:
        if self._is_started:
            return
        import cloudpickle
        import loky

        self._is_started, self.size = True, (self._workers or loky.cpu_count()) - 1
        if not self.size:
            return
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        # A study's worker loads several models, which loky would take for a leak at its own limit of 300 MB.
        env = one_thread | {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
        try:
            packed = cloudpickle.dumps(self._work)
            self._pool = loky.ProcessPoolExecutor(self.size, initializer=_begin, initargs=(packed,), env=env)
            self._ready = self._pool.submit(int)
        except Exception as error:
            self._give_up(error)

    def offer(self, task: Any) -> "Future[Any] | None":
        """Send the task to the workers and return its future, or return None if they have no room for it."""
        self._sent = [future for future in self._sent if not future.done()]
        if not (self._pool and self._ready.done() and len(self._sent) < _SENT * self.size):
            return None
        try:
            self._sent.append(self._pool.submit(_run, task))
        except Exception as error:
            self._give_up(error)
            return None
        return self._sent[-1]

    def result(self, slot: _Slot) -> Any:
        if slot.future is None:
            return slot.result
        try:
            return slot.future.result()
        except Exception as error:
            # If the fault is the task's own, it is raised here, as it would be with no other process.
            result = self._work(slot.task)
            self._give_up(error)
            return result

    def _give_up(self, error: Exception) -> None:
        if self.size:
            _log.warning("Going on with one core, since the other processes failed (%s).", cause(error).split("\n")[0])
        self.size = 0
        self.stop()

    def stop(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(kill_workers=True)


def _begin(packed: bytes) -> None:
    from tqdm import tqdm

    global _work
    # The first process answers Ctrl-C, and has told the user all that loading has to tell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _log.setLevel(logging.ERROR)
    # Its usual lock is a semaphore, which would be reported as leaked when this process is killed.
    tqdm.set_lock(threading.RLock())
    gc.disable()
    _work = pickle.loads(packed)
    gc.freeze()
    gc.enable()


def _run(task: Any) -> Any:
    return _work(task)
