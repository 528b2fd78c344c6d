"""Short digests that name the cached results of a model's files."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def fingerprint_of(files: Iterable[Path]) -> str:
    """A digest of the files' paths, sizes and times, which changes when one of them does. It reads none of them."""
    return digest([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
