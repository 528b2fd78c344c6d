"""The files that a taxonomy is made from."""

import hashlib
import os
from pathlib import Path

from recoskq import DataError


class Sources:
    """Reads the files of a taxonomy, and notes a digest of each, so that a cache can tell when one has changed.

    A missing file is noted too, since an import may turn up later.
    """

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}

    def read(self, path: Path) -> bytes | None:
        try:
            content = path.read_bytes() if os.path.isfile(path) else None
        except OSError as error:
            raise DataError(f"Cannot read {str(path)!r}: {error.strerror or error}. Check its permissions.") from None
        self.digests[str(path)] = "" if content is None else hashlib.sha256(content).hexdigest()
        return content
