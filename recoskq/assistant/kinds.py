"""Counts the kinds of place that the data has, and shows the attributes that a search can ask about."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from recoskq.assistant import facts, replies
from recoskq.assistant.calls import ListKinds
from recoskq.assistant.messages import advice_for, for_assistants
from recoskq.data.columns import Array
from recoskq.data.descriptions import is_description
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.results import Unmatched
from recoskq.text import fold

# The attributes are read from this many places, and this many terms are given their labels.
_SAMPLE, _MOST_TERMS = 2_000, 5_000
_MOST_ATTRIBUTES, _MOST_VALUES, _LONGEST_VALUE = 20, 5, 30

# Nobody chooses a place by these.
_NAMES_AND_LINKS = re.compile(
    r"(\w+_)?name(:.*)?|addr:(?!city).*|(.*:)?wiki\w+|opening_hours|(.*:)?(website|phone|email|url)"
)
_NUMBER = re.compile(r"-?\d{1,6}(\.\d+)?")


def list_kinds(engine: Engine, call: ListKinds) -> replies.Kinds:
    places, warnings = engine.metric.places, []
    sizes = np.diff(places.by_term[1])
    if call.keyword is None or not fold(call.keyword):
        rows, counts = None, sizes
    else:
        meaning = engine.matcher.meaning(call.keyword.strip(), None)
        warnings = list(map(for_assistants, meaning.warnings))
        if not meaning.accepted:
            unmatched = Unmatched(call.keyword, meaning.reason, list(meaning.suggestions))
            return replies.Kinds(places=0, kinds={}, advice=advice_for(unmatched), warnings=warnings)
        rows = np.unique(np.concatenate([each.rows(places) for each in meaning.accepted]))
        counts = np.bincount(places.terms_at(rows)[0], minlength=len(sizes))
    if sizes.min() < len(places):
        # A term that every place has, such as an ontology's root, tells nothing.
        counts = np.where(sizes == len(places), 0, counts)
    kinds, total = _by_label(places, counts), len(places) if rows is None else len(rows)
    sample = np.arange(0, total, total // _SAMPLE + 1)
    return replies.Kinds(
        places=total,
        kinds=dict(kinds.most_common(call.limit)),
        further_kinds=max(0, len(kinds) + max(0, int(np.count_nonzero(counts)) - _MOST_TERMS) - call.limit),
        attributes=_attributes(places, sample if rows is None else rows[sample]),
        warnings=warnings,
    )


def _by_label(places: Places, counts: Array) -> Counter[str]:
    """Terms with one label count as the commonest of them, since a place may well have both."""
    kinds: Counter[str] = Counter()
    for term in np.argsort(-counts, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(counts))].tolist():
        kinds.setdefault(facts.labels_of([places.vocabulary.terms[term]], 1)[0], counts.item(term))
    return kinds


def _attributes(places: Places, rows: Array) -> dict[str, str]:
    values = defaultdict[str, list[str]](list)
    for row in rows.tolist():
        for key, value in places[row].attributes.items():
            values[key].append(value)
    told: dict[str, str] = {}
    for key in sorted(values, key=lambda key: -len(values[key])):
        if len(told) < _MOST_ATTRIBUTES and not _NAMES_AND_LINKS.fullmatch(key):
            usual = "prose, for a wish's `qualities`" if is_description(key) else _usual(values[key])
            told[facts.cut(key, 80)] = f"{max(len(values[key]) / len(rows), 0.01):.0%}: {usual}"
    return told


def _usual(values: Sequence[str]) -> str:
    counts = Counter(values)
    if len(counts) > _MOST_VALUES and all(map(_NUMBER.fullmatch, counts)):
        return f"{min(counts, key=float)} to {max(counts, key=float)}"
    usual = [facts.cut(value, _LONGEST_VALUE) for value, _ in counts.most_common(_MOST_VALUES)]
    if len(counts) <= _MOST_VALUES:
        return " | ".join(usual)
    # Where most values differ, one example is enough.
    return " | ".join([*usual[: 1 if len(counts) > len(values) / 2 else None], "…"])
