"""The places of a snapshot, as layers: the ones that the index was built on, then a few of those added since."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.vocabulary import Vocabulary
from recoskq.errors import DataError, PartError
from recoskq.kernels.layout import Block, addresses_of, frozen
from recoskq.kernels.pack import pack
from recoskq.kernels.soundness import is_sound
from recoskq.live.layered_places import LayeredPlaces, without_terms
from recoskq.live.protocol import Index, Lookup
from recoskq.parts.blame import Blame

# A new layer is merged into the one before while that is smaller than this many rows, or this many times the new
# one. That keeps to three or four layers, and repacks each row a few dozen times at most.
SMALL_LAYER, LAYER_RATIO = 256, 16

# All is indexed afresh once the added and removed rows pass SMALL_LAYER and this share of the first layer.
STALE_SHARE = 0.25


class Layer:
    """One run of a snapshot's rows, from `first` on, with its trees.

    `places` numbers its rows from 0, whereas `block`, if there is one, holds the snapshot's row numbers.
    """

    def __init__(self, places: Places, first: int, block: Block | None, lookup: Lookup | None = None) -> None:
        self.places, self.first, self.block, self.lookup = places, first, block, lookup
        self.addresses = addresses_of(block)

    @cached_property
    def term_offsets(self) -> memoryview:
        """Those of `Places.by_term`, as a memory view, which gives one cell faster than an array does."""
        return self.places.by_term[1].data


class Stack(NamedTuple):
    """All layers of one snapshot, and its places as one set."""

    places: Places
    layers: tuple[Layer, ...]
    unnamed: Array  # for the tie rule: whether each place lacks a name. It is empty while no place has one.
    removed: Array | None = None
    counts: dict[str, int] | None = None  # how many places have each term
    room: tuple[Array, Array] | None = None  # positions and space, of which each later snapshot sees more

    @classmethod
    def of(cls, places: Places, index: Index, name: str) -> "Stack":
        with Blame(f"The index {name!r} failed to build"):
            lookup = index.build(places)
        block = getattr(lookup, "block", None)
        if block is not None and block is not places.trees:
            if not (isinstance(block, Block) and is_sound(block, len(places), len(places.vocabulary))):
                raise PartError(f"The index {name!r} has a faulty block. Make it with recoskq.kernels.pack.")
            roots = block.nodes[: len(places.vocabulary)]
            if (roots["stop"] - roots["start"] != np.diff(places.by_term[1])).any():
                raise PartError(f"The index {name!r} has a block whose trees do not hold each term's places.")
        return cls(
            places, (Layer(places, 0, block, lookup),), frozen(_unnamed(places) if places.names else np.empty(0, bool))
        )

    def rebuilt(self, index: Index, name: str) -> "Stack":
        """The same places as one layer."""
        assert isinstance(self.places, LayeredPlaces)
        return Stack.of(self.places.compacted, index, name)

    @property
    def is_stale(self) -> bool:
        first = len(self.layers[0].places)
        changed = len(self.places) - first + (0 if self.removed is None else np.count_nonzero(self.removed))
        return bool(changed > SMALL_LAYER + STALE_SHARE * first)

    def after(self, gone: Sequence[int], gone_terms: Mapping[str, int], added: Places | None) -> "Stack":
        """A new stack without the rows `gone`, which had `gone_terms`, and with the `added` places."""
        counts, vocabulary = self._terms_after(gone_terms, _counts(added) if added else {})
        start = len(self.places)
        stop = start + (len(added) if added else 0)
        removed = np.zeros(stop, np.uint8)
        if self.removed is not None:
            removed[:start] = self.removed
        removed[list(gone)] = 1
        positions, space = room = self._room(stop)
        layers, unnamed = list(self.layers), self.unnamed
        if added and (len(unnamed) or added.names):
            unnamed = frozen(np.concatenate([unnamed if len(unnamed) else np.ones(start, bool), _unnamed(added)]))
        if added:
            positions[start:stop], space[start:stop] = added.positions, added.space
            while len(layers) > 1 and len(layers[-1].places) < max(SMALL_LAYER, LAYER_RATIO * len(added)):
                earlier = layers.pop()
                start = earlier.first
                kept = without_terms(earlier.places.columns, removed[start : start + len(earlier.places)])
                added = Places.of_columns(Columns.joined([kept, added.columns]), added.planar)
            rows, offsets = added.by_term
            layers.append(Layer(added, start, pack(space, rows + start, offsets)))
        parts = [(layer.first, layer.places) for layer in layers]
        places = LayeredPlaces(parts, frozen(removed), frozen(positions[:stop]), frozen(space[:stop]), vocabulary)
        return Stack(places, tuple(layers), unnamed, places.removed, counts, room)

    def _terms_after(self, lost: Mapping[str, int], gained: Mapping[str, int]) -> tuple[dict[str, int], Vocabulary]:
        """Each term's count of places after a change, and the vocabulary, which is reused if no term came or went."""
        counts, vocabulary = dict(self.counts or _counts(self.places)), self.places.vocabulary
        is_same = all(term in counts for term in gained)
        for term, count in gained.items():
            counts[term] = counts.get(term, 0) + count
        for term, count in lost.items():
            counts[term] -= count
            if not counts[term]:
                del counts[term]
                is_same = False
        if not counts:
            raise DataError("These changes would leave no place with a term, so none was made. Keep or add one.")
        return counts, vocabulary if is_same else vocabulary.with_terms(list(counts))

    def _room(self, rows: int) -> tuple[Array, Array]:
        if self.room and len(self.room[0]) >= rows:
            return self.room
        room = np.empty((rows * 3 // 2 + SMALL_LAYER, 2)), np.empty((rows * 3 // 2 + SMALL_LAYER, 3))
        room[0][: len(self.places)], room[1][: len(self.places)] = self.places.positions, self.places.space
        return room


def _unnamed(places: Places) -> Array:
    # Each name ends in a NUL, so an empty one takes one byte.
    return np.diff(places.names.offsets) == 1 if places.names else np.ones(len(places), bool)


def _counts(places: Places) -> dict[str, int]:
    return dict(zip(places.vocabulary.terms, np.diff(places.by_term[1]).tolist(), strict=True))
