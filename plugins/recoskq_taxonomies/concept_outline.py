"""The concepts that a file describes, in one form for every syntax, and their packing into arrays."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from recoskq import fold
from recoskq_taxonomies.iri_names import local_name, words_of
from recoskq_taxonomies.packed_arrays import Arrays, pack_directory, pack_lists, pack_texts
from recoskq_taxonomies.taxonomy_building import build_taxonomy, cycle_groups

ROOT = "http://www.w3.org/2002/07/owl#Thing"

# The ranks of a label. A hidden one is only a search term, and is never shown.
PREFERRED, ALTERNATIVE, HIDDEN = range(3)


@dataclass
class Entry:
    """What a file says about one concept. It refers to others by IRI. `aliases` are outside IRIs for it."""

    parents: set[str] = field(default_factory=set)
    equivalents: set[str] = field(default_factory=set)
    related: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)
    notations: set[str] = field(default_factory=set)
    labels: list[tuple[str, str, int]] = field(default_factory=list)  # text, language, rank
    is_individual: bool = False


Outline = defaultdict[str, Entry]


def pack_outline(outline: Outline) -> Arrays:
    """The arrays of an `Ontology`. Every parent and equivalent must have an entry."""
    iris = [ROOT, *sorted(outline)]
    entries = [Entry(), *(outline[iri] for iri in iris[1:])]
    node_of = {iri: node for node, iri in enumerate(iris)}
    parents = [sorted(node_of[iri] for iri in entry.parents) for entry in entries]
    cycles = [sorted(group) for group in cycle_groups(parents) if len(group) > 1 or group[0] in parents[group[0]]]
    for node, entry in enumerate(entries):
        # Equivalents are each other's parents, and so merge as any cycle does.
        for other in sorted(node_of[iri] for iri in entry.equivalents):
            parents[node].append(other)
            parents[other].append(node)
    arrays, concept_of = build_taxonomy(parents)

    members: list[list[str]] = [[] for _ in arrays["depths"]]
    # A concept with several IRIs is known by one that has labels, since the others are likely from other files.
    for node in sorted(range(len(iris)), key=lambda node: not entries[node].labels):
        members[concept_of[node]].append(iris[node])
    groups = [[entries[node_of[iri]] for iri in names] for names in members]
    related = [
        sorted({concept_of[node_of[iri]] for entry in group for iri in entry.related if iri in node_of})
        for group in groups
    ]
    return {
        **arrays,
        "individuals": np.array([all(entry.is_individual for entry in group) for group in groups]),
        **pack_texts("iris", (names[0] for names in members)),
        **pack_texts("cycles", (", ".join(local_name(iris[node]) for node in cycle) for cycle in cycles)),
        **pack_lists("related", related),
        **_pack_names(members, groups),
        **_pack_labels([[], *map(_labels, members[1:], groups[1:])]),
    }


def _pack_names(members: list[list[str]], groups: list[list[Entry]]) -> Arrays:
    tables: dict[str, dict[str, list[int]]] = {"identifiers": {}, "local_names": {}, "folded_names": {}}
    notations = [sorted({text for entry in group for text in entry.notations}) for group in groups]
    for concept in range(1, len(groups)):
        aliases = [alias for entry in groups[concept] for alias in entry.aliases]
        names = {local_name(iri) for iri in members[concept]}
        keys = {
            "identifiers": {*members[concept], *aliases, *notations[concept]},
            "local_names": names,
            "folded_names": {fold(form) for name in names for form in (name, words_of(name))},
        }
        for table, entries in tables.items():
            for key in keys[table]:
                entries.setdefault(key, []).append(concept)
    arrays = _pack_rows("notations", notations)
    for table, entries in tables.items():
        arrays |= pack_directory(table, entries)
    return arrays


def _labels(iris: list[str], group: list[Entry]) -> list[tuple[str, str, int]]:
    """A concept's labels, with its name first."""
    names = [local_name(iri) for iri in iris]
    # schema.org, for one, repeats the local name as the label: "AmusementPark".
    labels = [
        (words_of(text) if text in names and re.search("[a-z][A-Z]|[A-Z]{2}[a-z]", text) else text, language, rank)
        for entry in group
        for text, language, rank in entry.labels
    ]
    if not any(rank == PREFERRED for _, _, rank in labels):
        labels += [(words_of(name) or iri, "", PREFERRED) for name, iri in zip(names, iris, strict=True)]
    labels.sort(key=lambda label: (label[2], label[1].partition("-")[0] != "en", label[1]))
    best: dict[tuple[str, str], int] = {}
    for text, language, rank in labels:
        best.setdefault((text, language), rank)
    return [(text, language, rank) for (text, language), rank in best.items()]


def _pack_labels(labels: list[list[tuple[str, str, int]]]) -> Arrays:
    flat = [label for own in labels for label in own]
    languages = {language: number for number, language in enumerate(sorted({label[1] for label in flat}))}
    spellings = defaultdict(list)
    for row, (text, _, _) in enumerate(flat):
        spellings[fold(text)].append(row)
    return {
        **_pack_rows("labels", [[text for text, _, _ in own] for own in labels]),
        "labels.languages": np.array([languages[language] for _, language, _ in flat], np.int32),
        "labels.ranks": np.array([rank for _, _, rank in flat], np.uint8),
        **pack_texts("languages", languages),
        **pack_directory("spellings", spellings),
    }


def _pack_rows(name: str, lists: Iterable[list[str]]) -> Arrays:
    """Each concept's strings: one `Texts` of them all, and `Lists` of their rows."""
    texts: list[str] = []
    rows = []
    for own in lists:
        rows.append(range(len(texts), len(texts) + len(own)))
        texts += own
    return pack_texts(name, texts) | pack_lists(name, rows)
