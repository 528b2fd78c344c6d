"""Where the caches are kept between runs, and how an entry gets there whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(*names: str) -> Path | None:
    """A folder under `RECOSKQ_CACHE` or the user's cache, or None if it cannot be written."""
    folder = Path(os.environ.get("RECOSKQ_CACHE") or user_cache_path("recoskq"), *names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """A path at which to write a file or a folder. It becomes `target` in one step, and only if all went well."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        draft.replace(target)
