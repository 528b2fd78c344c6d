"""Lets searches in other threads go on promptly while a batch of changes is made.

Python gives a busy thread turns of 5 ms, and a search waits for the end of one each time that it leaves compiled code.
"""

import sys
import threading

_SHORT_TURN = 0.0002


class _ShortTurns:
    """Shortens the process's turns from the first `begin` until the last `end`."""

    def __init__(self) -> None:
        self._lock, self._writers, self._usual = threading.Lock(), 0, 0.0

    def begin(self) -> None:
        with self._lock:
            if not self._writers:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(min(self._usual, _SHORT_TURN))
            self._writers += 1

    def end(self) -> None:
        with self._lock:
            self._writers -= 1
            if not self._writers:
                sys.setswitchinterval(self._usual)


short_turns = _ShortTurns()
