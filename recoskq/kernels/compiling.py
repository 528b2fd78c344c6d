"""Compiles kernels with Numba. A version that has not been tried gets only its public interface, which is slower."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.extending import lower_builtin, type_callable

from recoskq.kernels.clock import working_clock
from recoskq.kernels.steps import tell_of_all
from recoskq.kernels.uncompiled import record_at

# `linking.py` and `store.py` use private names of these versions.
IS_TRIED = (0, 61) <= numba.version_info.short <= (0, 68)

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_FOR_STEPS: dict[str, Any] = {}
if IS_TRIED:
    from recoskq.kernels.linking import StepCompiler
    from recoskq.kernels.store import Store

    # Reference counting would cost an atomic operation for each array at each call.
    _OPTIONS |= {"_nrt": False, "no_cfunc_wrapper": True}
    _FOR_STEPS |= {"no_cpython_wrapper": True, "pipeline_class": StepCompiler}


def dispatcher_of(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(function, nogil=True, cache=not IS_TRIED, **_OPTIONS)
    if IS_TRIED:
        compiled._cache = Store(function)
    _notice.kernels.add(compiled)
    return compiled


def entry_point(compiled: Any, arguments: tuple[Any, ...]) -> Any:
    """The quickest way to call a kernel with arguments of these types."""
    return compiled.compile(tuple(map(numba.typeof, arguments))) if IS_TRIED else compiled


def _compile_step(function: Any, is_inlined: bool) -> None:
    """A kernel that calls the plain function now calls its compiled twin."""
    function.compiled = numba.njit(function, forceinline=is_inlined, **_OPTIONS, **_FOR_STEPS)
    function._numba_type_ = numba.typeof(function.compiled)


@type_callable(record_at)  # type: ignore[untyped-decorator]
def _type_of_record_at(context: Any) -> Any:
    return lambda address, index, kind: kind.dtype(numba.types.int64, numba.types.int64, kind)


@lower_builtin(record_at, numba.types.int64, numba.types.int64, numba.types.DType)  # type: ignore[untyped-decorator]
def _build_record_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))
    return builder.gep(first, [arguments[1]])


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why the first search is slow."""

    def __init__(self) -> None:
        self.kernels: set[Any] = set()
        self.told = False

    def on_start(self, compilation: Any) -> None:
        if self.told or (compiled := compilation.data["dispatcher"]) not in self.kernels:
            return
        self.told = True
        is_kept = not IS_TRIED or compiled._cache.is_writable()
        later = "Later runs skip this." if is_kept else "To do it only once, set RECOSKQ_CACHE to a writable folder."
        logging.getLogger("recoskq").warning("Compiling the search for this machine, which can take 10 s. %s", later)

    def on_end(self, compilation: Any) -> None:
        pass


class _ClockStopper(event.Listener):  # type: ignore[misc]
    def on_start(self, hold: Any) -> None:
        working_clock.stop()

    def on_end(self, hold: Any) -> None:
        working_clock.go_on()


_notice = _CompileNotice()
event.register("numba:compile", _notice)
# Numba holds this lock while it compiles, and while it loads from its cache.
event.register("numba:compiler_lock", _ClockStopper())
tell_of_all(_compile_step)
