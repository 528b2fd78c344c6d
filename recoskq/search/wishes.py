"""A keyword made ready for one snapshot: what it means, and the trees that hold its places."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from recoskq.data.places import Places
from recoskq.kernels.layout import Block, Tree, run_bytes
from recoskq.kernels.pack import pack
from recoskq.language.meaning import Accepted, Meaning
from recoskq.live.layers import Layer


class Source(NamedTuple):
    """Some of a wish's places, which match it alike. `term` is their term in the index, if `tree` is none."""

    accepted: Accepted
    tree: Tree
    term: int


class Wish:
    """It is remembered between searches, so all that depends only on the keyword is done here."""

    __slots__ = ("_blocks", "_runs", "folded", "keyword", "meaning", "size", "sources")

    def __init__(self, keyword: str, folded: str, meaning: Meaning, places: Places, layers: Iterable[Layer]) -> None:
        self.keyword, self.folded, self.meaning = keyword, folded, meaning
        self.sources: list[Source] = []
        self.size = 0
        self._runs: dict[int, bytes] = {}
        # Runs hold only the addresses of these.
        self._blocks: list[Block] = []
        subsets = [accepted.only for accepted in meaning.accepted if accepted.only is not None]
        if subsets:
            self._blocks.append(pack(places.space, np.concatenate(subsets), np.cumsum([0, *map(len, subsets)])))
        roots = iter(range(len(subsets)))
        for accepted in meaning.accepted:
            if accepted.only is not None:
                self.sources.append(Source(accepted, Tree.of(self._blocks[0], next(roots)), -1))
                self.size += len(accepted.only)
                continue
            for layer in layers:
                if (term := layer.places.vocabulary.numbers.get(places.vocabulary.terms[accepted.term])) is not None:
                    self.sources.append(Source(accepted, layer.tree(term), term))
                    self.size += len(layer.places.having(term))
                    self._blocks += [layer.block] if layer.block else []

    def runs(self, number: int) -> bytes:
        """The bytes of a RUN for each source, as the keyword with this number."""
        if (runs := self._runs.get(number)) is None:
            runs = self._runs[number] = b"".join(
                run_bytes(1.0 - accepted.score, 1.0 - accepted.score, *tree, number)
                for accepted, tree, _ in self.sources
            )
        return runs
