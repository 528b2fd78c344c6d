"""Arrays that travel with places without being part of them, such as the streets of the same extract."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from recoskq.data.columns import Array


class Annex:
    """Extra data that travels with a set of places, such as its streets, as plain numeric arrays.

    A reader attaches it, a saved index keeps it, and any part may look for it by `kind`. `arrays` may be a function
    that makes them, which is called only if they are needed. Arrays from a saved index are read-only, and a part must
    check their values before it lets compiled code index by them.
    """

    def __init__(self, kind: str, arrays: Mapping[str, Array] | Callable[[], Mapping[str, Array]]) -> None:
        self.kind, self._source = kind, arrays

    @cached_property
    def arrays(self) -> Mapping[str, Array]:
        return self._source() if callable(self._source) else self._source

    def __reduce__(self) -> tuple[Any, ...]:
        return Annex, (self.kind, dict(self.arrays))
