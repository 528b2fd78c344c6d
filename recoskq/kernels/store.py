"""Keeps compiled kernels on disk.

Numba's own cache misses a change in a kernel's callees, runs damaged machine code, and ignores a folder that it can
only read. It also imports the whole compiler, which takes half a second.
"""

import inspect
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from recoskq.cache import cache_folder, cache_home, drafted


class Store(NullCache):  # type: ignore[misc]
    """One kernel's files. If one cannot be read or written, the kernel is only compiled again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folder = "kernels", _digest_of(Path(inspect.getfile(function)).parent)

    def is_writable(self) -> bool:
        return cache_folder(*self._folder) is not None

    def _name(self, signature: Any, codegen: Any) -> str:
        function = self._function
        own = function.__module__, function.__qualname__, function.__code__.co_firstlineno, str(signature)
        key = repr((*own, codegen.magic_tuple(), numba.__version__, sys.version))
        return xxhash.xxh3_128_hexdigest(key.encode())

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            packed = cache_home().joinpath(*self._folder, self._name(signature, context.codegen())).read_bytes()
            return CompileResult._rebuild(context, *pickle.loads(zlib.decompress(packed)))
        except Exception:
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # A closure or a dynamic global refers to memory of this process, so such a kernel cannot be stored.
        if self._function.__closure__ or compiled.library.has_dynamic_globals:
            return
        if folder := cache_folder(*self._folder):
            with suppress(OSError), drafted(folder / self._name(signature, compiled.codegen)) as draft:
                # Level 0 only adds a checksum.
                draft.write_bytes(zlib.compress(dumps(compiled._reduce()), 0))


def _digest_of(package: Path) -> str:
    """A hash of the source of the package and of the core's kernels, which hold all that a kernel may call."""
    sources = sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}, key=lambda path: path.parts[-2:])
    return xxhash.xxh3_64_hexdigest(b"".join(map(Path.read_bytes, sources)))
