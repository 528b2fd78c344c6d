"""Names for what is cached about files."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def fingerprint_of(files: Iterable[Path]) -> str:
    """Changes when one of the files does, without reading them."""
    return digest([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
