"""Names that say where someone is, and are not places to visit: towns, streets and addresses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recoskq.data.columns import Array, Texts, numbered, offsets_of
from recoskq.data.names import NameList

# The kinds of annex that hold a gazetteer. Towns are few and are looked at for every name. The others are many.
TOWNS, ADDRESSES = "towns", "addresses"

# Saved indexes hold a kind as its number here, so new ones go at the end. The last two come from a table's columns.
KINDS = (
    *("city", "town", "village", "district", "neighbourhood", "hamlet", "locality", "street", "building", "address"),
    *("listed town", "listed district"),
)

# Raise this with any change to `fold` or to `Texts.by_hash`. Keys that were saved with another are made again.
_FOLDING = 1

_TEXTS = ("names", "numbers", "town_names")
_ARRAYS = ("starts", "kinds", "positions", "weights", "towns", "owners")


class Gazetteer(NamedTuple):
    """Entries, in the order of their names. A street or a table's town has an entry for each of its parts."""

    names: Texts  # each distinct name, with its other spellings on further lines
    keys: NameList  # each spelling, folded, with the number of its name
    starts: Array  # where each name's entries begin
    kinds: Array
    positions: Array
    weights: Array
    numbers: Texts
    towns: Array
    town_names: Texts
    owners: Array

    @classmethod
    def of(
        cls,
        names: Iterable[str],
        kinds: str | Sequence[str],
        positions: ArrayLike,
        *,
        numbers: Iterable[str] | None = None,
        towns: Iterable[str] | None = None,
        weights: ArrayLike = 1,
        owners: ArrayLike = -1,
    ) -> "Gazetteer":
        """An entry for each name. Further lines of a name are its other spellings, such as translations.

        An address has its street as the name, and its house number in `numbers` or else in the name. `weights` holds
        the metres of street, or the count of places, that each entry stands for. `owners` holds the row of the place
        that an entry came from, so that it goes when the place does.
        """
        distinct, of_entry = numbered(names)
        count, order = len(of_entry), of_entry.argsort(kind="stable")
        town_names, of_town = ([""], np.zeros(count, np.int32)) if towns is None else numbered(towns)
        codes = KINDS.index(kinds) if isinstance(kinds, str) else list(map(KINDS.index, kinds))
        texts = Texts.of(distinct)

        def ordered(values: ArrayLike, dtype: type) -> Array:
            return np.broadcast_to(np.asarray(values, dtype), count)[order]

        return cls(
            texts,
            _keys(texts),
            offsets_of(np.bincount(of_entry)),
            ordered(codes, np.uint8),
            np.asarray(positions, np.float64).reshape(count, 2)[order],
            ordered(weights, np.float32),
            Texts.blank(count) if numbers is None else Texts.of(numbers).take(order),
            of_town[order],
            Texts.of(town_names),
            ordered(owners, np.int32),
        )

    def to_arrays(self) -> dict[str, Array]:
        """The arrays of an annex of the kind `towns` or `addresses`."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for name, texts in {"keys": self.keys.names, **{name: getattr(self, name) for name in _TEXTS}}.items():
            arrays |= {f"{name}/data": texts.data, f"{name}/offsets": texts.offsets}
        keys = {"keys/rows": self.keys.rows, "keys/hashes": self.keys.names.by_hash, "folding": np.array([_FOLDING])}
        return arrays | keys

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Gazetteer":
        texts = {name: Texts(arrays[f"{name}/data"], arrays[f"{name}/offsets"]) for name in (*_TEXTS, "keys")}
        texts["keys"].by_hash = arrays["keys/hashes"]
        keys = NameList(texts["keys"], arrays["keys/rows"]) if arrays["folding"][0] == _FOLDING else None
        fields = {**texts, **{name: arrays[name] for name in _ARRAYS}, "keys": keys or _keys(texts["names"])}
        return cls(**fields)  # type: ignore[arg-type]

    def spellings(self, name: int) -> list[str]:
        """Those of a name, by its number. The first is the one to show."""
        return self.names[name].split("\n")


def _keys(names: Texts) -> NameList:
    return NameList.of(names.split("\n"))
