"""Reads a phrase as a label with a typo."""

from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading


def misspelt(phrase: str, knowledge: Knowledge, labels: ByLabel) -> Reading | None:
    """The label that is one slip from the folded phrase, or two from nine letters on."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(phrase) < 4 or knowledge.is_english(phrase) or knowledge.is_search_term(phrase):
        return None
    # A first letter is rarely mistyped. Requiring the same one also keeps nonsense from matching a label.
    choices = knowledge.likeness.by_initial.get(phrase[0], [])
    found = process.extract(phrase, choices, scorer=OSA.distance, score_cutoff=1 if len(phrase) < 9 else 2, limit=20)
    reading = next(filter(None, (labels.labelled(spelling) for spelling, _, _ in found if len(spelling) > 3)), None)
    return reading and reading.through("spelling", LIKELY)
