"""What adapting has learned, and its file: NumPy arrays and JSON, with no pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq import DataError, fold
from recoskq.toolkit import drafted, listed, quoted
from recoskq_models.probabilities import Floats, calibrated, evidence
from recoskq_models.team_head import TeamHead, normalised
from recoskq_taxonomies import Ontology, local_name
from recoskq_understanding import VisitorModel

# A class matches from this probability on.
LEAST_PROBABILITY = 0.4

_FORMAT, _FACTS = 1, "recoskq_adaptation"
_AGAIN = "Run `recoskq adapt` again"


class BothVectors:
    """The `Encoder` that adapting builds on: a text's vector for kinds, joined to that for its meaning."""

    floor = 0.0

    def __init__(self, model: VisitorModel) -> None:
        self._model, self.knows = model, model.knows

    @property
    def fingerprint(self) -> str:
        return f"{self._model.fingerprint}-both"

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.array([np.concatenate(self._model.both_vectors(text)) / 2**0.5 for text in texts], np.float32)

    def for_kinds(self, vectors: Floats) -> Floats:
        return normalised(vectors[:, self._model.size :])


class Adaptation:
    """Reads a phrase as the classes of one ontology. The head has a row for each concept but the root.

    `examples` holds the concepts of each folded example phrase.
    """

    def __init__(
        self, model: VisitorModel, head: TeamHead, calibration: Sequence[float], examples: Mapping[str, list[int]]
    ) -> None:
        self._encoder, self._head, self._calibration, self.examples = BothVectors(model), head, calibration, examples

    def probabilities(self, phrase: str) -> NDArray[np.float64]:
        """For each concept, the probability that such a place would serve."""
        probabilities = np.zeros(len(self._head.classes) + 1)
        if self.examples.get(fold(phrase)) != []:
            scores = self._head.scores(self._encoder.encode([phrase]))
            probabilities[1:] = calibrated(evidence(scores), self._calibration)[0]
        return probabilities

    def save(self, target: Path, ontology: Ontology) -> None:
        iris = list(ontology.iris)
        facts = {
            "format": _FORMAT,
            "model": self._encoder.fingerprint,
            "calibration": self._calibration,
            "classes": iris[1:],
            "examples": {phrase: [iris[each] for each in concepts] for phrase, concepts in self.examples.items()},
        }
        arrays: dict[str, Any] = {name: array.astype(np.float16) for name, array in self._head._asdict().items()}
        arrays[_FACTS] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        with drafted(target) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)


def load_adaptation(path: str, ontology: Ontology, model: VisitorModel) -> Adaptation:
    file, shown = os.path.expanduser(path), quoted(path)
    if not os.path.isfile(file):
        raise DataError(f"There is no file {shown}. Give one that `recoskq adapt` wrote.")
    try:
        with Path(file).open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
            facts = json.loads(arrays[_FACTS].tobytes())
            if facts["format"] != _FORMAT or facts["model"] != BothVectors(model).fingerprint:
                raise DataError(f"{shown} was made for another version of recoskq's model. {_AGAIN}.")
            head = TeamHead(*(arrays[name].astype(np.float32) for name in TeamHead._fields))
    except DataError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError):
        raise DataError(f"{shown} is damaged, or was not written by `recoskq adapt`. {_AGAIN}.") from None
    concepts = {iri: concept for concept, iri in enumerate(ontology.iris) if concept}
    rows = {iri: row for row, iri in enumerate(facts["classes"])}
    if differing := sorted(concepts.keys() ^ rows.keys()):
        raise DataError(
            f"{shown} was adapted to other classes than the ontology has. Only one of the two has "
            f"{listed((quoted(local_name(iri)) for iri in differing), 5)}. {_AGAIN}."
        )
    examples = {phrase: [concepts[iri] for iri in iris] for phrase, iris in facts["examples"].items()}
    head = head._replace(classes=head.classes[[rows[iri] for iri in concepts]])
    return Adaptation(model, head, facts["calibration"], examples)


def writable_target(path: str | os.PathLike[str]) -> Path:
    """The real path to save to. It is refused if it holds another kind of file, or its folder is not writable."""
    target, shown = Path(os.path.realpath(os.path.expanduser(path))), quoted(os.fspath(path))
    if os.path.exists(target) and not _is_adaptation(target):
        raise DataError(f"{shown} exists and is not from `recoskq adapt`, so it is left alone. Choose another name.")
    if not (os.path.isdir(target.parent) and os.access(target.parent, os.W_OK)):
        raise DataError(f"Cannot write {shown}: its folder is missing or read-only. Choose another.")
    return target


def _is_adaptation(file: Path) -> bool:
    if not (os.path.isfile(file) and zipfile.is_zipfile(file)):
        return False
    with zipfile.ZipFile(file) as archive:
        return f"{_FACTS}.npy" in archive.namelist()
