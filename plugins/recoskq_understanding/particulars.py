"""Finds where a sentence says which place it wants, as in "a park with rowing boats", by asking the descriptions.

The model may take such words for a second wish, or for mere context. They belong to the first wish if a description of
one of its places shows them. On data with no descriptions, nothing here acts.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from recoskq import is_filler
from recoskq.toolkit import MAX_KEYWORD_LENGTH
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.spans import Span

# What stands between two wishes: a mark, or "and" in the model's languages.
BREAK = re.compile(r"[,;:.!?/+&|()\n]|\b(?:and|y|e|et|und|en|i|ja|oraz|и)\b(?!['’])", re.IGNORECASE)

# This is less than a quotation needs, since the answer says which qualities it could not confirm.
_RELEVANT = 0.5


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
    context, text = draft.context, clause.text
    kinds = [stop for stop in stops if context.is_phrase(stop.keyword) and _has_own_places(draft, stop)]
    if len(kinds) > 1 or len(text) > MAX_KEYWORD_LENGTH or text in [stop.span.text for stop in stops]:
        return None
    if not kinds:
        whole = Stop(text, clause)
        rows = draft.rows_of(whole) if context.meaning(text).is_particular else np.empty(0, np.int32)
        # A wish that has places of its own, of another kind, must not be lost.
        owned = (draft.rows_of(stop) for stop in stops if _has_own_places(draft, stop))
        is_one = all(np.isin(own, rows).any() for own in owned) or len(stops) == 1
        return whole if is_one and _is_shown(draft, text, rows) else None
    rest, rows = " ".join(text.replace(kinds[0].span.text, " ", 1).split()), draft.rows_of(kinds[0])
    if all(map(is_filler, rest.split())) or not _is_shown(draft, rest, rows):
        return None
    return Stop(kinds[0].keyword, clause, {"qualities": [rest]})


def _has_own_places(draft: Draft, stop: Stop) -> bool:
    return any(each.how != "description" for each in draft.context.meaning(stop.keyword).accepted)


def _is_shown(draft: Draft, text: str, rows: NDArray[np.int32]) -> bool:
    relevance = draft.context.relevance([text], rows)
    return bool(relevance and relevance.scores.max() >= _RELEVANT)
