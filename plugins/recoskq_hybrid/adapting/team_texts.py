"""The texts that a team gives: its ontology's labels, and a table of example phrases."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from recoskq import DataError, fold
from recoskq.toolkit import MAX_KEYWORD_LENGTH, Delimited, TextFile, quoted
from recoskq_hybrid.phrase_scores import visible_labels
from recoskq_taxonomies import Ontology

MOST_TEXTS = 50_000

_TITLES = (
    {"phrase", "phrases", "example", "examples", "keyword", "wish", "text"},
    {"class", "classes", "concept", "concepts", "category", "kind"},
)


@dataclass
class Text:
    """A text in lower case, with the concepts that it is a label of, and those that the examples give it."""

    text: str
    label_of: list[int] = field(default_factory=list)
    example_of: list[int] | None = None

    @property
    def concepts(self) -> list[int]:
        return list(dict.fromkeys([*self.label_of, *(self.example_of or ())]))


def team_texts(ontology: Ontology, examples: str | os.PathLike[str] | None) -> dict[str, Text]:
    """The texts by their folded form, so that none can be both held out and learned from."""
    texts: dict[str, Text] = {}

    def entry(text: str) -> Text:
        found = texts.setdefault(fold(text), Text(text.lower()))
        if len(texts) > MOST_TEXTS:
            raise DataError(f"There are over {MOST_TEXTS:,} labels and examples, which is the limit. Give fewer.")
        return found

    for concept, label in visible_labels(ontology):
        if fold(label) and concept not in entry(label).label_of:
            entry(label).label_of.append(concept)
    for phrase, concepts in _examples(examples, ontology) if examples is not None else ():
        text = entry(phrase)
        text.example_of = list(dict.fromkeys([*(text.example_of or ()), *concepts]))
    return texts


def _columns(titles: list[str]) -> list[int]:
    found = (next((at for at, title in enumerate(titles) if fold(title) in names), None) for names in _TITLES)
    return [at for at in found if at is not None]


def _examples(path: str | os.PathLike[str], ontology: Ontology) -> Iterator[tuple[str, list[int]]]:
    file = TextFile(path)
    if not os.path.exists(file.path):
        raise DataError(f"There is no file {file.shown}. Give a CSV file with the columns phrase and class.")
    table = Delimited(file, lambda titles: len(_columns(titles)))
    if len(columns := _columns(table.header.titles)) < 2:
        raise DataError(f"{file.shown} {table.beginning}. It needs a header with the columns phrase and class.")
    for rows in table.batches(1000, keywords=columns[1]):
        for line, phrase, names in zip(rows.lines, *(rows.columns[at] for at in columns), strict=True):
            if line in rows.faults:
                raise table.error(line, f"{rows.faults[line]}. Put a phrase with a comma between quotation marks")
            if not fold(phrase) or len(phrase) > MAX_KEYWORD_LENGTH:
                raise table.error(line, f"{quoted(phrase)} is no phrase. Give one of 1 to {MAX_KEYWORD_LENGTH} letters")
            concepts = []
            for name in filter(None, map(str.strip, names.split(";"))):
                if not (found := ontology.of_term(name)):
                    raise table.error(line, _no_such_class(name, ontology))
                concepts += found
            yield " ".join(phrase.split()), concepts


def _no_such_class(name: str, ontology: Ontology) -> str:
    close = difflib.get_close_matches(fold(name), list(ontology.spellings), 1)
    fix = f"Write {quoted(close[0])} if you mean that, or else" if close else "Write"
    return f"the ontology has no class {quoted(name)}. {fix} a class's label, name or IRI, or nothing for no class"
