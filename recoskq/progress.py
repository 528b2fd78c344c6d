"""Progress bars."""

from typing import Any


def progress_bar(title: str, **options: Any) -> Any:
    """A tqdm bar on standard error. It shows on a terminal, in the first process, once the work has taken a second."""
    import multiprocessing

    from tqdm import tqdm

    is_hidden = True if multiprocessing.parent_process() else None
    return tqdm(**{"desc": title, "delay": 1, "disable": is_hidden, "leave": False, "unit_scale": True, **options})
