"""A file's bytes in memory, which stay as they are whatever is later done to the file.

A plain memory map does not give that. If `cp` writes over the file, the map's bytes change, and a read past the new
end kills the process with SIGBUS. So a file is mapped only if nobody can write to it unnoticed, and otherwise read.
"""

import ctypes
import mmap
import os
import signal
import sys
import threading
import time
import weakref
from pathlib import Path
from typing import BinaryIO

import numpy as np

from recoskq.cache import cache_home

# A smaller file is read in about the time that mapping it would save.
MAPPED_FROM = 1 << 25

# The folder of the cache in which a command keeps an index for its own workers. Nothing else writes there.
PRIVATE_FOLDER = "shared"


def file_bytes(path: Path) -> memoryview:
    with path.open("rb", buffering=0) as file:
        if path.resolve().is_relative_to((cache_home() / PRIVATE_FOLDER).resolve()):
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if _size(file) >= MAPPED_FROM and (mapped := _leased_map(file)):
            return memoryview(mapped).toreadonly()
        return np.fromfile(file, np.uint8).data.toreadonly()


def _size(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


if sys.platform != "linux":

    def _leased_map(file: BinaryIO) -> mmap.mmap | None:
        return None

else:
    import fcntl

    _MAP_FIXED, _WATCH_SECONDS = 0x10, 0.1

    _mmap = ctypes.CDLL(None, use_errno=True).mmap
    _mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long
    _mmap.restype = ctypes.c_void_p

    # The open file behind each map that is under a lease.
    _leased: dict["weakref.ref[mmap.mmap]", BinaryIO] = {}

    def _leased_map(file: BinaryIO) -> mmap.mmap | None:
        """A map under a lease, by which Linux holds up any writer until we have closed and unmapped the file.

        There is none if the file is another user's, is open for writing, or is on a file system that grants none.
        """
        try:
            # A writer is announced by a signal. The usual one ends the process, and this one is ignored.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError:
            return None
        memory = mmap.mmap(-1, _size(file), access=mmap.ACCESS_READ)
        _back(memory, file)
        _leased[key := weakref.ref(memory)] = os.fdopen(os.dup(file.fileno()), "rb")
        _watch(key)
        return memory

    def _back(memory: mmap.mmap, file: BinaryIO) -> None:
        """Make the file what lies behind these addresses, in one step, so that other threads may go on reading."""
        address = np.frombuffer(memory, np.uint8).ctypes.data
        if _mmap(address, len(memory), mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def _watch(key: "weakref.ref[mmap.mmap]") -> None:
        threading.Thread(target=_copy_before_a_write, args=(key,), name="recoskq lease", daemon=True).start()

    def _copy_before_a_write(key: "weakref.ref[mmap.mmap]") -> None:
        with _leased[key] as file:
            while key() is not None and fcntl.fcntl(file, fcntl.F_GETLEASE) == fcntl.F_RDLCK:
                time.sleep(_WATCH_SECONDS)
            if (memory := key()) is not None:
                with os.fdopen(os.memfd_create("recoskq index"), "w+b") as copy:
                    copy.write(memory)
                    copy.flush()
                    _back(memory, copy)
            del _leased[key]

    def _watch_all() -> None:
        """A forked process inherits the maps and the leases, but not the threads."""
        for key in list(_leased):
            _watch(key)

    os.register_at_fork(after_in_child=_watch_all)
