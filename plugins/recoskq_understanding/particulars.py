"""Finds where a sentence says which place it wants, as in "a park with rowing boats", by asking the descriptions.

The model may take such words for a second wish, or for mere context. A second wish joins the first if a description of
one of its places shows it. On data with no descriptions, nothing here acts.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from recoskq import is_filler
from recoskq.toolkit import MAX_KEYWORD_LENGTH
from recoskq_understanding.demands import DECIMAL
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.spans import Span

# What stands between two wishes: a mark, or "and" in the model's languages.
BREAK = re.compile(r"[,;:.!?/+&|()\n]|\b(?:and|y|e|et|und|en|i|ja|oraz|и)\b(?!['’])", re.IGNORECASE)

# The relevance that some description needs, if words that the model took for a wish are to be a quality instead: where
# the wish is for the same places anyway, where it has no places, and where it has others.
_HINTED, _RELEVANT, _SHOWN = 0.21, 0.5, 0.85

# A clause with more kinds of place than this is a list.
_MOST_KINDS = 2


def join_particulars(draft: Draft, sentence: str, spans: list[Span]) -> list[Span]:
    """Make one stop of each clause that is about one place. Returns the spans, with one for each such clause."""
    if not draft.context.places.has_descriptions:
        return spans
    for stops, end in list(_clauses(draft.stops, sentence, spans)):
        start = stops[0].span.start
        if joined := _joined(draft, stops, stops[0].span._replace(text=sentence[start:end].strip(), stop=end)):
            at = next(at for at, stop in enumerate(draft.stops) if stop is stops[0])
            draft.stops[at : at + len(stops)] = [joined]
            others = [span for span in spans if not start <= span.start < end]
            spans = sorted([*others, joined.span], key=lambda span: span.start)
    return spans


def _clauses(stops: list[Stop], sentence: str, spans: list[Span]) -> Iterator[tuple[list[Stop], int]]:
    """Runs of stops with only context or a landmark between them, and where the context after each run ends."""
    limits = [span.start for span in spans if span.role not in ("w", "near")]
    marks = (mark.start() for mark in BREAK.finditer(sentence))
    limits += [at for at in marks if not any(span.start <= at < span.stop for span in spans)]
    runs: dict[int, list[Stop]] = {}
    for stop in stops:
        runs.setdefault(min([at for at in limits if at >= stop.span.stop], default=len(sentence)), []).append(stop)
    choices = {span.start for span in spans if span.role == "or"}
    return ((run, end) for end, run in runs.items() if end not in choices)


def _joined(draft: Draft, stops: list[Stop], clause: Span) -> Stop | None:
    """The clause as one of its kinds with the other words as a quality, or else as one keyword."""
    context, text = draft.context, clause.text
    if len(text) > MAX_KEYWORD_LENGTH or DECIMAL.search(text) or text in [stop.span.text for stop in stops]:
        return None
    kinds = [stop for stop in stops if context.is_phrase(stop.keyword) and _has_own_places(draft, stop)]
    if len(kinds) > _MOST_KINDS:
        return None
    readings = []
    for kind in kinds:
        rest, rows = " ".join(text.replace(kind.span.text, " ", 1).split()), draft.rows_of(kind)
        needed = _needed(draft, [stop for stop in stops if stop is not kind], rows)
        # One word of context, such as "urgently", is seldom a demand.
        needed = needed if " " in rest else max(needed, _HINTED)
        if not all(map(is_filler, rest.split())) and (best := _best(draft, rest, rows)) > needed:
            readings.append(((-needed, best), Stop(kind.keyword, clause, {"qualities": [rest]})))
    if kinds:
        # The reading that gives up least wins: "sushi lunch" is a sushi place, whether or not a description says so.
        return max(readings, key=lambda reading: reading[0])[1] if readings else None
    whole = Stop(text, clause)
    rows = draft.rows_of(whole) if context.meaning(text).is_particular else np.empty(0, np.int32)
    return whole if _best(draft, text, rows) > _needed(draft, stops if len(stops) > 1 else [], rows) else None


def _needed(draft: Draft, absorbed: list[Stop], rows: NDArray[np.int32]) -> float:
    """The relevance that one of the rows must pass, if these wishes are to be no stops of their own.

    Mere context needs none. It would otherwise be dropped, whereas the answer says which qualities it cannot confirm.
    """
    needs = [0.0]
    for stop in absorbed:
        if not _has_own_places(draft, stop):
            needs.append(_RELEVANT if draft.context.is_phrase(stop.keyword) else _HINTED)
        else:
            own = draft.rows_of(stop)
            needs.append(_HINTED if 2 * np.isin(rows, own).sum() > len(rows) else _SHOWN)
    return max(needs)


def _has_own_places(draft: Draft, stop: Stop) -> bool:
    return any(each.how != "description" for each in draft.context.meaning(stop.keyword).accepted)


def _best(draft: Draft, text: str, rows: NDArray[np.int32]) -> float:
    relevance = draft.context.relevance([text], rows)
    return float(relevance.scores.max()) if relevance else 0.0
