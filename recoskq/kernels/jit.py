"""How kernels are compiled.

Kernels allocate nothing, so Numba's reference counting is off: it would cost an atomic operation for
each array at each call. They must not recurse, since a recursive function crashes when it is loaded
from Numba's cache. A step is compiled again for each integer literal that it is called with.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from recoskq.cache import cache_folder
from recoskq.kernels.store import Store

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
    """Compile a `step` into its callers. In the innermost loops, passing its arrays would cost more than its work."""
    return cast(Function, numba.njit(function, forceinline=True, **_STEP))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    compiled._cache = _notice.kernels[compiled] = Store(function)
    return cast(Function, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def record_at(context: Any, address: Any, index: Any, kind: Any) -> Any:
    """In a kernel: item `index` of the array of that record type at an address."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.inttoptr(arguments[0], context.get_value_type(kind.dtype))
        return builder.gep(first, [arguments[1]])

    return kind.dtype(numba.types.int64, numba.types.int64, kind), build


class Direct:
    """A kernel whose arguments always have the same types. `call` skips Numba's type check, of some microseconds."""

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        self.call = self._compiled.compile(tuple(map(numba.typeof, arguments)))
        return self.call(*arguments)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why the first search is slow."""

    def __init__(self) -> None:
        self.kernels: dict[object, Store] = {}
        self.told = False

    def on_start(self, compilation: Any) -> None:
        store = self.kernels.get(compilation.data["dispatcher"])
        if store is None or self.told:
            return
        self.told = True
        cached = cache_folder(*store.folder)
        later = "Later runs skip this." if cached else "To do it only once, set RECOSKQ_CACHE to a writable folder."
        logging.getLogger("recoskq").warning("Compiling the search for this machine, which can take 10 s. %s", later)

    def on_end(self, compilation: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
