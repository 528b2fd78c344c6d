"""What the engine asks of a reader."""

from typing import Protocol

from recoskq.data.places import Places


class Reader(Protocol):
    """A part that turns a source, such as a file, into places.

    Optional attributes:

    - `fallback`: the engine tries this reader only after all others.
    - `prepared`: its places were loaded before, so their reports are not shown again.
    """

    def accepts(self, source: object) -> bool:
        """Whether this reader is the one for the source: a string, a path or any other object."""

    def read(self, source: object, planar: bool) -> Places:
        """The places, or `DataError`. `planar` is what the user declared."""
