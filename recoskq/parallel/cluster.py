"""Work on a Dask cluster. Its scheduler gives a lost worker's tasks to the others."""

import functools
import logging
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from typing import Any

import cloudpickle

from recoskq.errors import PartError, cause, quoted

# Tasks that are sent ahead for each of the cluster's threads.
_SENT = 4

_PATIENCE = 10


def on_cluster(work: Callable[[Any], Any], tasks: Iterable[Any], address: str) -> Generator[Any, None, None]:
    try:
        import distributed
    except ImportError:
        raise PartError('A cluster needs Dask. Install it with: pip install "dask[distributed]"') from None
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise PartError(
            f"There is no Dask scheduler at {quoted(address)} ({error}). Start one, and give it as tcp://HOST:PORT."
        ) from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            logging.getLogger("recoskq").warning("The cluster at %s has no worker yet. Waiting for one.", address)
        # Dask can make a task's result again if a worker dies, unlike scattered data, so the work is sent as one.
        job, packed = uuid.uuid4().hex, client.submit(bytes, cloudpickle.dumps(work), pure=False)
        sent: deque[Any] = deque()
        try:
            for number, task in enumerate(tasks):
                sent.append(client.submit(_run, job, packed, cloudpickle.dumps(task), pure=False))
                if number % 64 == 63:
                    threads = sum(client.nthreads().values())
                while sent and (sent[0].done() or len(sent) > _SENT * max(threads, 1)):
                    yield sent.popleft().result()
            while sent:
                yield sent.popleft().result()
        except Exception as error:
            # A client that has lost its scheduler closes, and then each of its methods fails in a way of its own.
            is_lost = client.status != "running"
            if not is_lost and not isinstance(error, CancelledError | ImportError | OSError | distributed.KilledWorker):
                raise
            raise PartError(
                f"The cluster at {quoted(address)} failed ({cause(error)}). "
                "Check that it is running, and that its workers have the same recoskq."
            ) from None


_unpacking = threading.Lock()


def _run(job: str, packed: bytes, task: bytes) -> Any:
    with _unpacking:
        work = _work_of(job, packed)
    return work(pickle.loads(task))


@functools.lru_cache(maxsize=2)
def _work_of(job: str, packed: bytes) -> Any:
    """A worker's threads share one copy of the work, which for a batch opens its index once for each job."""
    return pickle.loads(packed)
