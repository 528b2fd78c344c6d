"""Reads a WordNet database folder, in the format of the `wndb` manual page, into arrays."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from recoskq import DataError, fold
from recoskq_taxonomies.packed_arrays import Arrays, pack_directory, pack_lists, pack_texts
from recoskq_taxonomies.source_files import Sources
from recoskq_taxonomies.taxonomy_building import build_taxonomy

FIX = "Give the folder of a WordNet database, which holds data.noun and index.noun and is often named dict."

Record = TypeVar("Record")


def read_database(folder: Path, sources: Sources) -> Arrays:
    synsets = _records(sources, folder / "data.noun", _synset)
    index = _records(sources, folder / "index.noun", _index_entry)
    if not (synsets and index):
        raise DataError(f"There are no WordNet nouns in {str(folder)!r}. {FIX}")
    # `entity` is the root. Early versions have several top senses, and get a root with no words.
    synsets.sort(key=lambda synset: bool(synset[2]))
    if sum(not above for _, _, above in synsets) != 1:
        synsets.insert(0, ("", [], []))
    node_of = {offset: node for node, (offset, _, _) in enumerate(synsets)}
    senses: dict[str, dict[int, None]] = defaultdict(dict)
    try:
        arrays, concept_of = build_taxonomy([[node_of[offset] for offset in above] for _, _, above in synsets])
        # Where lemmas fold alike, the one spelled most plainly gives the first senses.
        for lemma, offsets in sorted(index, key=lambda entry: fold(entry[0]) != entry[0].replace("_", " ")):
            senses[fold(lemma)].update(dict.fromkeys(concept_of[node_of[offset]] for offset in offsets))
    except KeyError as error:
        raise DataError(f"{str(folder / 'data.noun')!r} lacks the synset {error}. Give a whole database.") from None
    row_of = {noun: row for row, noun in enumerate(sorted(filter(None, senses)))}

    def rows(words: list[str]) -> list[int]:
        return [row_of[noun] for noun in dict.fromkeys(map(fold, words)) if noun in row_of]

    synonyms: list[list[int]] = [[] for _ in arrays["depths"]]
    for concept, (_, words, _) in zip(concept_of, synsets, strict=True):
        synonyms[concept] += rows(words)
    irregular: dict[str, list[int]] = defaultdict(list)
    for form, *bases in _records(sources, folder / "noun.exc", list):
        irregular[fold(form)] += rows(bases)
    others = {
        fold(fields[0])
        for part in ("verb", "adj", "adv")
        for fields in _records(sources, folder / f"index.{part}", list)
    }
    return {
        **arrays,
        **pack_directory("nouns", {noun: list(concepts) for noun, concepts in senses.items()}),
        **pack_lists("synonyms", synonyms),
        **pack_directory("irregular", irregular),
        **pack_texts("other_words", sorted(others - senses.keys())),
    }


def _records(sources: Sources, file: Path, parse: Callable[[list[str]], Record]) -> list[Record]:
    """The file's lines, parsed, or none if it is missing. The lines of the licence begin with a space."""
    try:
        lines = (sources.read(file) or b"").decode("utf-8-sig").split("\n")
    except UnicodeError as error:
        raise DataError(f"Cannot read {str(file)!r}: {error}. {FIX}") from None
    records = []
    for number, line in enumerate(lines, 1):
        try:
            if line[:1].strip():
                records.append(parse(line.partition(" | ")[0].split()))
        except (IndexError, ValueError):
            raise DataError(f"{str(file)!r}, line {number}, is not in WordNet's format. {FIX}") from None
    return records


def _synset(fields: list[str]) -> tuple[str, list[str], list[str]]:
    """The offset, the words, and the offsets of the hypernyms (`@`) or of an instance's classes (`@i`)."""
    end = 4 + 2 * int(fields[3], 16)
    pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    return fields[0], fields[4:end:2], [fields[at + 1] for at in pointers if fields[at] in ("@", "@i")]


def _index_entry(fields: list[str]) -> tuple[str, list[str]]:
    """The lemma, and the offsets of its senses, commonest first."""
    return fields[0], fields[-int(fields[2]) :]
