"""Names the part whose own code failed."""

from pathlib import Path
from traceback import extract_tb
from types import TracebackType

from recoskq.errors import PartError, RecoskqError, cause

_CORE = Path(__file__).parents[1]
_FAULTS, _EXPLAINED = (Exception, SystemExit), (RecoskqError, MemoryError)


class Blame:
    """A context manager that turns a crash in a plugin's code into a `PartError` that names the part.

    The message is "`failure` (the cause). `fix`". Errors that are already explained pass through. It keeps no state, so
    one serves every call and thread.
    """

    __slots__ = ("_failure", "_fix")

    def __init__(self, failure: str, fix: str = "") -> None:
        self._failure, self._fix = failure, fix

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, _FAULTS) and not isinstance(error, _EXPLAINED):
            raise PartError(f"{self._failure} ({cause(error)}{_origin(error)}). {self._fix}".rstrip()) from error


def line_in(error: BaseException, file: Path) -> str:
    """The words " at line N", for the last line of that file in the error's traceback, or "" if there is none."""
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(file)]
    return f" at line {lines[-1]}" if lines else ""


def _origin(error: BaseException) -> str:
    """Words that say where the error happened in the part's own file, which is the first outside the core."""
    for frame in extract_tb(error.__traceback__):
        if not (file := Path(frame.filename)).is_relative_to(_CORE):
            is_beside = isinstance(error, ModuleNotFoundError) and (file.parent / f"{error.name}.py").exists()
            return f",{line_in(error, file)} of {file.name}" + "; import it at the top of the file" * is_beside
    return ""
