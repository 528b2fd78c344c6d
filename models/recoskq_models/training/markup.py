"""Reads the labelled phrases, sentences and qualities, whose format is in FORMAT.md."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

NAME, NONE = "NAME", "NONE"

_MARK = re.compile(r"\[([^\[\]|]+)\|([a-z]+)(?::([^\[\]|<>*]+))?([<>*]?)\]")
_CLOCK = r"([01]?\d|2[0-4]):[0-5]\d"
_KINDS = r"\w+(,\w+)*"

# The values that each role may have.
_VALUES = {
    **dict.fromkeys(("w", "or", "no"), _KINDS),
    **dict.fromkeys(("time", "from", "by"), _CLOCK),
    **dict.fromkeys(("nochain", "later", "earlier", "now", "near"), ""),
    "n": "[2-9]",
    "c": "wheelchair|outdoor|wifi|dogs|free|cards|takeaway|changing|vegan|vegetarian|glutenfree|halal|other",
    "p": "cheap|best|famous",
    "day": "mon|tue|wed|thu|fri|sat|sun|today|tomorrow",
    "within": r"\d+(\.\d+)?(min|m|km)",
    "end": "(start)?",
}
_POINTING = ("n", "c", "p", "nochain", "later", "earlier")


class Piece(NamedTuple):
    """A stretch of a sentence. Context has no role."""

    text: str
    role: str = ""
    value: str = ""
    pointer: str = ""


class Sentence(NamedTuple):
    """A labelled sentence, as the pieces that spell it."""

    language: str
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class Phrase(NamedTuple):
    """A phrase and the kinds that serve it, the best first. It has none if no kind does."""

    text: str
    language: str
    kinds: tuple[str, ...]
    weight: float = 1.0


class Quality(NamedTuple):
    """Something that a place may have: wishes for it, and sentences that show it, deny it, or only look like it."""

    wishes: list[str]
    showing: list[str]
    denying: list[str]
    look_alikes: list[str]


def read_qualities(file: Path) -> Iterator[Quality]:
    for number, line in _lines(file):
        if len(columns := line.split("\t")) != len(Quality._fields):
            raise ValueError(f"{file}:{number}: write four columns, with tabs between them.")
        yield Quality(*([text.strip() for text in column.split("|")] for column in columns))


def read_sentences(file: Path, known: Collection[str]) -> Iterator[Sentence]:
    for number, line in _lines(file):
        language, _, marked = line.partition("\t")
        pieces, end = [], 0
        for found in _MARK.finditer(marked):
            pieces += [Piece(marked[end : found.start()]), Piece(*found.groups(""))]
            end = found.end()
        pieces = [piece for piece in (*pieces, Piece(marked[end:])) if piece.text]
        if len(language) != 2 or not pieces:
            raise ValueError(f"{file}:{number}: write a language code, a tab and the sentence.")
        for piece in pieces:
            if fault := _fault_of(piece, known):
                raise ValueError(f"{file}:{number}: {piece.text!r} {fault}.")
        yield Sentence(language, tuple(pieces))


def read_phrases(file: Path, known: Collection[str]) -> Iterator[Phrase]:
    for number, line in _lines(file):
        labels, *rest = line.split("\t")
        kinds = () if labels == NONE else tuple(labels.split(","))
        if len(rest) != 2 or len(rest[0]) != 2 or not all(kind in known for kind in kinds):
            raise ValueError(f"{file}:{number}: write known kinds, a language code and the phrases, with tabs between.")
        yield from (Phrase(text, rest[0], kinds) for text in map(str.strip, rest[1].split(";")) if text)


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
    return ((number, line.strip()) for number, line in lines if line.strip() and not line.startswith("#"))


def _fault_of(piece: Piece, known: Collection[str]) -> str | None:
    if not piece.role:
        return "has a faulty mark" if re.search(r"[\[\]|]", piece.text) else None
    if piece.role not in _VALUES or not re.fullmatch(_VALUES[piece.role], piece.value):
        return f"cannot have the role {piece.role}:{piece.value}"
    if bool(piece.pointer) != (piece.role in _POINTING):
        return "must not have a pointer" if piece.pointer else "needs a pointer: >, < or *"
    kinds = piece.value.split(",") if _VALUES[piece.role] == _KINDS else []
    return next((f"has the unknown kind {kind}" for kind in kinds if kind != NAME and kind not in known), None)
