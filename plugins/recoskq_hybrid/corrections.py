"""A team's corrections: a plain file in which each line says what a phrase must match.

# A phrase, a colon, and then kinds of place, terms, names or ids, with commas between them.
glögi: cafe, Kauppatori
free lunch:
"""

from collections.abc import Callable

import numpy as np

from recoskq import Accepted, DataError, Places, fold
from recoskq.toolkit import TextFile, quoted
from recoskq_hybrid.reading import Reading, best_of
from recoskq_hybrid.word_forms import forms


class Corrections:
    """The lines of a file of corrections, or of none. They win over every other reading of their phrases."""

    def __init__(self, file: str | None) -> None:
        self._file, self._targets = file, dict[str, list[str]]()
        for number, line in enumerate(TextFile(file).lines() if file else (), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                phrase, colon, targets = line.replace("\t", ":", 1).partition(":")
                if not (colon and fold(phrase)):
                    raise DataError(
                        f"{quoted(file)}, line {number}: {quoted(line.strip())} is no correction. Write a phrase, a "
                        "colon, and kinds or places, such as: mulled wine: cafe, marketplace"
                    )
                listed = [target.strip() for target in targets.lstrip(":").replace(";", ",").split(",")]
                self._targets.setdefault(fold(phrase), []).extend(filter(None, listed))

    def has(self, text: str) -> bool:
        return bool(self._targets) and any(form in self._targets for form in forms(fold(text)))

    def _targets_of(self, text: str) -> list[str]:
        return next(self._targets[form] for form in forms(fold(text)) if form in self._targets)

    def warnings(self, text: str) -> list[str]:
        """For a corrected phrase that found no place."""
        targets = ", ".join(map(quoted, self._targets_of(text)))
        return [f"{quoted(self._file)} corrects {quoted(text)} to {targets}, which no place matches."] * bool(targets)

    def read(self, text: str, places: Places, read: Callable[[str], Reading | None]) -> Reading:
        """The places of the phrase's targets. Each is an id, or else is `read` as a keyword would be."""
        targets = self._targets_of(text)
        rows, accepted = places.rows_of(targets), []
        for target in targets:
            if target in rows:
                only = np.array([rows[target]], np.int32)
                accepted += [Accepted(term, 1.0, "correction", only) for term in places.terms_at(only)[0][:1].tolist()]
            elif reading := read(target):
                accepted += reading.through("correction", 1.0).accepted
        return Reading(best_of(accepted))
