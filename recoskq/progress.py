"""Progress bars."""

from typing import Any


def progress_bar(title: str, **options: Any) -> Any:
    """A tqdm bar on standard error. It shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(**{"desc": title, "delay": 1, "disable": None, "leave": False, "unit_scale": True, **options})
