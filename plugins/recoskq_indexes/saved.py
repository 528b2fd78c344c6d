"""The reader of saved indexes."""

import os

import recoskq
from recoskq import toolkit


class SavedIndexReader:
    """A saved index, as `recoskq build` writes it."""

    prepared = True

    def accepts(self, source: object) -> bool:
        if not isinstance(source, str | os.PathLike) or not os.path.isfile(path := os.path.expanduser(source)):
            return False
        return str(path).lower().endswith(".recoskq") or (os.access(path, os.R_OK) and toolkit.is_index(path))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        if not isinstance(source, str | os.PathLike):
            raise recoskq.DataError(f"A saved index is given by its path, not as a {type(source).__name__}.")
        return toolkit.open_index(source)
