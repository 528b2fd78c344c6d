"""Names the part whose own code failed."""

from types import TracebackType

from recoskq.errors import PartError, RecoskqError, cause

_FAULTS, _EXPLAINED = (Exception, SystemExit), (RecoskqError, MemoryError)


class Blame:
    """Within `with`, any failure that is not already explained becomes "`failure` (the cause). `fix`".

    It keeps no state, so one serves every call and thread.
    """

    __slots__ = ("_failure", "_fix")

    def __init__(self, failure: str, fix: str = "") -> None:
        self._failure, self._fix = failure, fix

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, _FAULTS) and not isinstance(error, _EXPLAINED):
            raise PartError(f"{self._failure} ({cause(error)}). {self._fix}".rstrip()) from error
