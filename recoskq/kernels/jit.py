"""How kernels are declared. Numba is imported only when the first one is compiled or loaded.

Kernels allocate nothing, so they need no reference counting. They must not recurse, since a recursive function crashes
when it is loaded from a cache. A step is compiled again for each integer literal that it is called with.
"""

import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from recoskq.kernels import uncompiled
from recoskq.kernels.clock import working_clock
from recoskq.kernels.steps import declare

Function = TypeVar("Function", bound=Callable[..., Any])

# One pass over this many places or points is a small call.
SMALL = 30_000


def step(function: Function) -> Function:
    """Declare a function that kernels call. Called from Python, it is plain Python."""
    declare(function, is_inlined=False)
    return function


def inlined(function: Function) -> Function:
    """Compile a `step` into its callers. In the innermost loops, passing its arrays would cost more than its work."""
    declare(function, is_inlined=True)
    return function


def _compiling() -> Any:
    with working_clock.stopped():
        import recoskq.kernels.compiling as compiling
    return compiling


class Kernel:
    """A function that Python calls, and that is compiled or loaded on first use."""

    def __init__(
        self, function: Callable[..., Any], is_small: Callable[..., bool] | None = None, may_stop: bool = False
    ) -> None:
        functools.update_wrapper(self, function)
        self._function, self._is_small, self._may_stop = function, is_small, may_stop

    @functools.cached_property
    def compiled(self) -> Any:
        return _compiling().dispatcher_of(self._function)

    def __call__(self, *arguments: Any) -> Any:
        if self.may_run_uncompiled(*arguments):
            # Compiled code divides by zero as NumPy does.
            with suppress(ZeroDivisionError, TimeoutError):
                return uncompiled.run(self._function, arguments, self._may_stop)
        return self.compiled(*arguments)

    def may_run_uncompiled(self, *arguments: Any) -> bool:
        return bool(self._is_small and uncompiled.has_time() and self._is_small(*arguments))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, Kernel(function))


def small_kernel(is_small: Callable[..., bool], may_stop: bool = False) -> Callable[[Function], Function]:
    """A `kernel` that `uncompiled_if_small` may run as plain Python.

    `is_small` gets a call's arguments. It says that the call is little work, and could be begun again after a failure.
    If the arguments do not show how long a call takes, give `may_stop`. A long call is then stopped and run compiled.
    """

    def declared(function: Function) -> Function:
        return cast(Function, Kernel(function, is_small, may_stop))

    return declared


class Direct:
    """A kernel whose arguments always have the same types. `call` skips Numba's type check, of some microseconds."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        if self._kernel.may_run_uncompiled(*arguments):
            return self._kernel(*arguments)
        self.call = _compiling().entry_point(self._kernel.compiled, arguments)
        return self.call(*arguments)
