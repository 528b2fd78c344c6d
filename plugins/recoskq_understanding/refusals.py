"""Turns what a visitor refuses into filters on the whole query, so that no wish brings it back."""

from collections import Counter

import numpy as np
from rapidfuzz import fuzz

from recoskq import Places, fold
from recoskq_understanding.draft import Draft
from recoskq_understanding.spans import Span

# A name that is spelled this much alike, from 0 to 100, is the one that is meant. That allows for a case ending.
_ALIKE = 82

# Places of one kind are a chain if this many have the same name.
_BRANCHES = 3

# Up to this many refused places are listed by name, which a visitor can read, and more by their ids.
_MOST_NAMED = 10


def apply_refusal(draft: Draft, span: Span) -> None:
    is_name = span.role == "no:name"
    names = _names_like(draft.context.places, span.text, is_name)
    draft.add_option("exclude", names)
    # To the similarity, a brand that the data lacks is a kind of place: refusing Starbucks must not refuse all cafés.
    is_brand = is_name and (names or not draft.context.is_phrase(span.text))
    excluded_matches = not is_brand and _exclude_matches(draft, span.text)
    if not (names or excluded_matches):
        draft.unchecked.append(f'not "{span.text}"')


def _exclude_matches(draft: Draft, text: str) -> bool:
    """Exclude the places that the text matches as a keyword. Returns whether any were excluded."""
    places, accepted = draft.context.places, draft.context.meaning(text).accepted
    wanted = [set(draft.rows_of(stop).tolist()) for stop in draft.stops]
    refused = {row for each in accepted for row in each.rows(places).tolist()}
    # "A café, but not a touristy café" refuses something that the data cannot tell from the wish.
    if any(rows and rows <= refused for rows in wanted):
        return False
    draft.add_option("exclude_terms", [places.vocabulary.terms[each.term] for each in accepted if each.only is None])
    singly = [places[row] for each in accepted if each.only is not None for row in each.only.tolist()]
    is_few = len(singly) <= _MOST_NAMED
    draft.add_option(
        "exclude",
        [each.name if is_few and each.name and len(places.named(each.name)) == 1 else each.id for each in singly],
    )
    return bool(accepted)


def _names_like(places: Places, text: str, is_name: bool) -> list[str]:
    """The text, if it is a name or a brand. For a text that is surely a name, also those that hold it or are close."""
    names = [text] if len(places.named(text, brands=True)) else []
    if is_name:
        holding = [places[row].name for row in places.named(text, brands=True, partly=True).tolist()]
        close = [] if holding else [places[row].name for row in places.named_like(text, 5).tolist()]
        holding += [name for name in close if name and fuzz.ratio(fold(name), fold(text)) >= _ALIKE]
        names += sorted({name for name in holding if name and not (names and fold(name) == fold(text))})
    return names


def apply_no_chains(draft: Draft, span: Span) -> None:
    """A chain's branch has a brand, or shares its name with other places of its kind."""
    places = draft.context.places
    branded = np.concatenate([places.values_of(key)[0] for key in ("brand", "brand:wikidata")])
    for stop in draft.pointed_at(span):
        rows = draft.rows_of(stop)
        matches = [places[row] for row in rows.tolist()]
        counts = Counter(fold(place.name) for place in matches if place.name)
        branches = [
            place.name or place.id
            for place, has_brand in zip(matches, np.isin(rows, branded).tolist(), strict=True)
            if has_brand or counts[fold(place.name or "")] >= _BRANCHES
        ]
        if branches:
            stop.fields["exclude"] = sorted(set(branches))
