"""A file's bytes in memory, which stay as they are whatever is later done to the file.

A plain memory map does not give that. If `cp` writes over the file, the map's bytes change, and a read past the new
end kills the process with SIGBUS. So a file is mapped only if nobody can write to it unnoticed, and otherwise read.
"""

import ctypes
import logging
import mmap
import os
import signal
import sys
import threading
import time
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from recoskq.cache import cache_home
from recoskq.data.editions import EDITION_BYTES
from recoskq.errors import quoted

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


def is_mapped(array: object) -> bool:
    """Whether an array lies in a mapped file, where other processes can share it."""
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, memoryview) and isinstance(array.obj, mmap.mmap)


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

    @dataclass(eq=False)
    class _Lease:
        memory: "weakref.ref[mmap.mmap]"
        file: BinaryIO
        path: str
        edition: bytes

    _leases: set[_Lease] = set()

    def _leased_map(file: BinaryIO) -> mmap.mmap | None:
        """A map under a lease, by which Linux holds up any writer until we have closed and unmapped the file.

        There is none if the file is another user's, is open for writing, or is on a file system that grants none.
        """
        try:
            # Linux announces a writer by a signal. The default one would end the process, whereas SIGURG is ignored.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError:
            return None
        memory = mmap.mmap(-1, _size(file), access=mmap.ACCESS_READ)
        _back(memory, file)
        kept = os.fdopen(os.dup(file.fileno()), "rb")
        _leases.add(lease := _Lease(weakref.ref(memory), kept, str(file.name), memory[:EDITION_BYTES]))
        _watch(lease)
        return memory

    def _back(memory: mmap.mmap, file: BinaryIO) -> None:
        """Map the file at the addresses of `memory`, in one step, so that other threads may go on reading."""
        address = np.frombuffer(memory, np.uint8).ctypes.data
        if _mmap(address, len(memory), mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def _watch(lease: _Lease) -> None:
        threading.Thread(target=_wait_for_a_writer, args=(lease,), name="recoskq lease", daemon=True).start()

    def _wait_for_a_writer(lease: _Lease) -> None:
        while lease.memory() is not None and fcntl.fcntl(lease.file, fcntl.F_GETLEASE) == fcntl.F_RDLCK:
            time.sleep(_WATCH_SECONDS)
        if (memory := lease.memory()) is not None and not _moved_to_a_copy(memory, lease):
            logging.getLogger("recoskq").critical(
                "The saved index %s was written over before it could be copied, so this process ends. Start it again.",
                quoted(lease.path),
            )
            # No thread may read the map again, and an exception would stop only this one.
            os._exit(2)
        _leases.remove(lease)
        lease.file.close()

    def _moved_to_a_copy(memory: mmap.mmap, lease: _Lease) -> bool:
        """Copy the mapped file into memory and map the copy in its place, before a writer changes the file.

        Returns False if memory ran out, or if this process was suspended for longer than Linux holds up a writer.
        """
        source, done = lease.file.fileno(), 0
        try:
            with os.fdopen(os.memfd_create("recoskq index"), "w+b") as copy:
                while sent := os.sendfile(copy.fileno(), source, done, len(memory) - done):
                    done += sent
                if (done, os.pread(source, EDITION_BYTES, 0)) != (len(memory), lease.edition):
                    return False
                _back(memory, copy)
        except OSError:
            return False
        return True

    def _watch_all() -> None:
        """Start a watching thread for each lease, since a forked process inherits maps and leases but not threads."""
        for lease in list(_leases):
            _watch(lease)

    os.register_at_fork(after_in_child=_watch_all)
