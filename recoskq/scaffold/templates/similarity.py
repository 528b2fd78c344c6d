"""A similarity for recoskq."""

import difflib

import recoskq


class Letters:
    """Words that are spelt alike."""

    def __init__(self, *, floor: float = 0.7) -> None:
        self.floor = floor  # by default, a term must score above this

    def __call__(self, keyword: str, label: str) -> float:
        """From 0 (unrelated) to 1 (the same). `label` is a term's words: "ice cream" for amenity=ice_cream."""
        return difflib.SequenceMatcher(None, recoskq.fold(keyword), recoskq.fold(label)).ratio()


@recoskq.hookimpl
def recoskq_term_similarities() -> recoskq.Factories:
    return {"starter": Letters}
