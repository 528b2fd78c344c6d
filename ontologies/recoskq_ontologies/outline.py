"""Reads kinds.txt, themes.txt and stays.txt, whose first lines give their format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

KIND, THEME = "Kind of place", "Theme"


class Source(IntEnum):
    """Where a phrase comes from, the most trusted first."""

    WRITTEN = 0
    NAME = 1
    ALIAS = 2
    VALUE = 3
    TERM = 4


class Phrase(NamedTuple):
    text: str
    language: str
    source: Source


@dataclass
class Concept:
    key: str
    tags: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    stay: int | None = None
    hours: str | None = None


def read_outline() -> dict[str, Concept]:
    concepts: dict[str, Concept] = {}
    for file, top in (("kinds.txt", KIND), ("themes.txt", THEME)):
        concepts[top] = Concept(top, phrases=[Phrase(top, "en", Source.WRITTEN)])
        path = [top]
        for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
            if line.startswith("#"):
                continue
            head, *columns = (column.strip() for column in line.split("|"))
            del path[(len(line) - len(line.lstrip())) // 2 + 1 :]
            for key, tags in _heads(head):
                concept = concepts.setdefault(key, Concept(key))
                concept.tags += [tag for tag in tags if tag not in concept.tags]
                concept.parents.append(path[-1])
                _add_columns(concept, columns if tags else [key, *columns])
            path.append(key)
    for line in Path(__file__).with_name("stays.txt").read_text(encoding="utf-8").splitlines():
        value, _, keys = line.partition(" | ")
        for key in () if line.startswith("#") else keys.split(", "):
            if value.isdigit():
                concepts[key].stay = int(value)
            else:
                concepts[key].hours = value
    return concepts


def _heads(head: str) -> Iterator[tuple[str, list[str]]]:
    first, *others = head.split()
    if "=" not in first:
        yield head, []
    elif others[-1:] == ["..."]:
        for tag in (first, *(f"{first.partition('=')[0]}={value}" for value in others[:-1])):
            yield tag, [tag]
    else:
        yield first, [first, *others]


def _add_columns(concept: Concept, columns: list[str]) -> None:
    for column in columns:
        if column.startswith("> "):
            concept.related += column[2:].split(", ")
        else:
            language, _, texts = column.rpartition(": ")
            concept.phrases += [Phrase(text, language or "en", Source.WRITTEN) for text in texts.split(", ")]
