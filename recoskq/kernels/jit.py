"""How kernels are compiled and cached.

Kernels allocate nothing, so Numba's reference counting is off: it would cost an atomic operation for
each array at each call. They must not recurse, since a recursive function crashes when it is loaded
from Numba's cache. A step is compiled again for each integer literal that it is called with.
"""

import functools
import hashlib
import inspect
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from recoskq.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """A step's code, which is optimised and turned into machine code only as part of a kernel."""

    def _optimize_final_module(self) -> None:
        # Callers link a copy that is made here, so the original can do without its bodies.
        self._finalized = True
        self._get_module_for_linking()
        self._finalized = False
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"


class _StepCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "step")
        self.state.library.enable_object_caching()
        return super().define_pipelines()


_STEP = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": _StepCompiler}


def step(function: Function) -> Function:
    """Compile a function that only other kernels call."""
    return cast(Function, numba.njit(function, **_STEP))


def inlined(function: Function) -> Function:
    """Compile a small `step` that runs once for each candidate."""
    return cast(Function, numba.njit(function, forceinline=True, **_STEP))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    folder = _folder_for(Path(inspect.getfile(function)).parent)
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    if folder:
        # Numba reads its cache folder once, when a function's cache is made.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = usual
    _notice.kernels[compiled] = folder is not None
    return cast(Function, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def record_at(context: Any, address: Any, index: Any, kind: Any) -> Any:
    """In a kernel: item `index` of the array of that record type at an address."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.inttoptr(arguments[0], context.get_value_type(kind.dtype))
        return builder.gep(first, [arguments[1]])

    return kind.dtype(numba.types.int64, numba.types.int64, kind), build


class Direct:
    """A kernel whose arguments always have the same types. `call` skips Numba's look at them, of some microseconds."""

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        self.call = self._compiled.compile(tuple(map(numba.typeof, arguments)))
        return self.call(*arguments)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged file or a full disk only means compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, and SciPy: half a second that loading does not need.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@functools.cache
def _folder_for(package: Path) -> Path | None:
    """A cache folder named after the source of the package and of the core's kernels.

    Numba notices a change only in a kernel's own file, and would keep the old code of its callees.
    """
    digest = hashlib.sha256()
    for source in sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(source.read_bytes())
    return cache_folder("kernels", digest.hexdigest()[:16])


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why the first search is slow."""

    def __init__(self) -> None:
        self.kernels: dict[object, bool] = {}
        self.told = False

    def on_start(self, compilation: Any) -> None:
        cached = self.kernels.get(compilation.data["dispatcher"])
        if cached is None or self.told:
            return
        self.told = True
        later = "Later runs skip this." if cached else "To do it only once, set RECOSKQ_CACHE to a writable folder."
        logging.getLogger("recoskq").warning("Compiling the search for this machine, which can take 10 s. %s", later)

    def on_end(self, compilation: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)


class _WorkingClock(event.Listener):  # type: ignore[misc]
    """It stands still for every thread while any compiles, since that holds up all of them."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), 0
        # The seconds for which it has stood still before, and when it stopped if it stands still now.
        self.state: tuple[float, float | None] = 0.0, None

    def on_start(self, hold: Any) -> None:
        with self._lock:
            self._holders += 1
            paused, stopped = self.state
            self.state = paused, stopped or time.perf_counter()

    def on_end(self, hold: Any) -> None:
        with self._lock:
            self._holders -= 1
            paused, stopped = self.state
            if stopped and not self._holders:
                self.state = paused + time.perf_counter() - stopped, None


# Numba holds this lock while it compiles, and while it loads from its cache.
_clock = _WorkingClock()
event.register("numba:compiler_lock", _clock)


def working_time() -> float:
    """Seconds on a clock that does not count compiling and loading kernels."""
    paused, stopped = _clock.state
    return (stopped or time.perf_counter()) - paused
