"""Tells slips in a ground truth from right terms that this data happens to lack, as a town may lack a zoo."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recoskq.data.places import Places
from recoskq.errors import quoted
from recoskq.evaluation.truths import PLACE, ids_of, place_in
from recoskq.text import fold

# A term is a slip if it is one edit from a term of the data, or two if it has this many letters.
_LONG = 12


def slip_in(places: Places, lacking: str) -> str | None:
    """What the data lacks and what may be meant, in words. None for a term that looks like nothing in the data."""
    if (name := place_in(lacking)) is not None:
        alike = [f"{PLACE}{places[row].name}" for row in places.named_like(name, 1).tolist()] if name else []
    elif ids_of(places, lacking):
        alike = [f"{PLACE}{lacking}"]
    else:
        spellings, edits = [*places.vocabulary.terms, *places.vocabulary.labels], 1 + (len(lacking) >= _LONG)
        if not (
            found := process.extractOne(lacking, spellings, scorer=OSA.distance, processor=fold, score_cutoff=edits)
        ):
            return None
        alike = [str(found[0])]
    return f"{quoted(lacking)} (did you mean {quoted(alike[0])}?)" if alike else quoted(lacking)
