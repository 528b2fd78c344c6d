"""What a load says of single positions that are unreadable, or readable but odd."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from recoskq.toolkit import listed, quoted
from recoskq_tables.positions import Floats

_ADVICE = {
    r"\d([.,])\d{3}\1\d": "A spreadsheet took its decimal mark for one of thousands. Import the column as text.",
    r"[\d'\"′″°º]\s*O\b|\bO\s*\d": "O is west in Spanish and French, but east in German. Write W or E.",
    "": "Write degrees like 60.1699 or 60°10'12\"N.",
}

# A row seems swapped if that would bring it this many times nearer to the others, which lie as near.
_NEARER = 10
_TOWN = 0.1  # degrees


class Doubts:
    def __init__(self, unit: str) -> None:
        self._unit, self._unreadable = unit, ""
        self._lines: dict[str, list[int]] = {}
        self._middle: tuple[Floats, float] | None = None

    def unreadable(self, line: int, cells: Sequence[str]) -> None:
        if not self._unreadable and (written := list(filter(None, cells))):
            advice = next(advice for sign, advice in _ADVICE.items() if re.search(sign, " ".join(written)))
            self._unreadable = f"{self._unit} {line} has {listed(map(quoted, written))} as its position. {advice}"

    def add(self, doubt: str, lines: Any) -> None:
        if len(lines):
            self._lines.setdefault(doubt, []).extend(lines.tolist())

    def find_swapped(self, lines: Any, found: Floats) -> None:
        if self._middle is None:
            if len(found) < 3:
                return
            middle = np.median(found, axis=0)
            self._middle = middle, max(float(np.median(np.hypot(*(found - middle).T))), _TOWN)
        middle, usual = self._middle
        away, if_swapped = np.hypot(*(found - middle).T), np.hypot(*(found - middle[::-1]).T)
        swapped = away > _NEARER * np.maximum(if_swapped, usual)
        self.add("far from the rest, as if latitude and longitude were swapped", lines[swapped])

    def notes(self) -> list[str]:
        return [self._unreadable] * bool(self._unreadable) + [
            f"check {len(lines):,} ({doubt}): {self._unit}{'s' * (len(lines) > 1)} {listed(lines, 10)}."
            for doubt, lines in self._lines.items()
        ]
