"""Cuts the time of compiling, by making no machine code for a step by itself."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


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


class StepCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "step")
        self.state.library.enable_object_caching()
        return super().define_pipelines()
