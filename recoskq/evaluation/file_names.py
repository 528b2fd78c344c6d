"""Turns the names of experiments and configurations into names that any file system, and LaTeX, takes."""

import re
from collections.abc import Iterable

from recoskq.text import fold


def stems(names: Iterable[str]) -> list[str]:
    """For each name, a different stem of small letters, digits and hyphens."""
    taken: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        stem = plain = "-".join(re.findall("[a-z0-9]+", fold(name)))[:60].rstrip("-") or "unnamed"
        while stem in taken:
            repeats[plain] = repeats.get(plain, 1) + 1
            stem = f"{plain}-{repeats[plain]}"
        taken[stem] = None
    return list(taken)
