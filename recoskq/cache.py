"""Where compiled kernels and term vectors are kept between runs."""

import os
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
