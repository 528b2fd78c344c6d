"""Finds a street's lines by its id or its name."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from rapidfuzz import process

from recoskq import QueryError, fold
from recoskq.toolkit import listed, quoted
from recoskq_streets.graph import grouped
from recoskq_streets.network import Array, Network


class Labels:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._numbers = {label: number for number, label in enumerate(network.labels)}
        self._offsets, places = grouped(network.label_numbers, int(network.label_numbers.max()) + 1)
        self._lines = np.repeat(np.arange(len(network.passes)), np.diff(network.label_offsets))[places]

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for label in self._numbers:
            if not label.startswith("way/"):
                spellings[fold(label)].append(label)
        return dict(spellings)

    def lines(self, street: object) -> Array:
        """The lines of the street with this id or name. Case and accents matter only to tell two streets apart."""
        label = str(street).strip()
        spellings = [label] if label in self._numbers else self._folded.get(fold(label), [])
        spans = [self._offsets[self._numbers[spelling] :][:2] for spelling in spellings]
        lines = [self._lines[span[0] : span[1]] for span in spans if len(span) == 2 and span[0] < span[1]]
        if not lines:
            near = process.extract(fold(label), list(self._folded), limit=3, score_cutoff=80)
            hint = f" Did you mean {listed(quoted(self._folded[name][0]) for name, _, _ in near)}?" if near else ""
            example = quoted(self._network.labels[self._network.label_numbers[0]])
            raise QueryError(
                f"There is no street {quoted(street)}. Give a street's name, or an id like {example}.{hint}"
            )
        return lines[0] if len(lines) == 1 else np.concatenate(lines)
