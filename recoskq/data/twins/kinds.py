"""Whether two records are of one kind, by the bundled ontology. `tourism=museum` and "Musée" are."""

import functools
import re
from collections import defaultdict
from enum import IntEnum

import numpy as np

from recoskq.data.columns import Array, numbered, offsets_of
from recoskq.data.intake import NAME_WORDS
from recoskq.data.places import Places
from recoskq.data.twins.crossing import Side, crossed, in_batches, union_of_each
from recoskq.text import Label, fold
from recoskq_ontologies import tourism_kinds


class Relation(IntEnum):
    """How two records' kinds relate. The highest over all their terms counts."""

    UNKNOWN = 0
    SAME_WORD = 1  # they share a term that the ontology lacks
    DIFFERENT = 2
    COMPATIBLE = 3  # sources often file one place under either, as a church is a sight
    SIMILAR = 4  # they are in one family, as a café and a bar are
    SAME = 5


# The ontology's top kinds are the families. One place may be filed under any two in the same line.
_COMPATIBLE = (
    "Sight Religion BuiltStructure",
    "Sight GreenSpace NaturalFeature OutdoorFacility",
    "Sight Entertainment Education PublicService",
    "Sight Shopping",
    "Sport Entertainment GreenSpace OutdoorFacility",
    "Sport Wellness Health",
    "FoodAndDrink Entertainment AdultVenue",
    "FoodAndDrink Shopping",
    "Service Shopping Health Wellness",
    "Service Education PublicService",
)

# Stops, car parks and the like are named after what they stand beside. Only their own kind matches them.
_NAMED_AFTER = ("Transport", "Facility")

# Sources may put these hundreds of metres apart, at a gate or in the middle.
_WIDE = ("GreenSpace", "NaturalFeature", "Sight", "Sport", "Entertainment", "BuiltStructure", "Religion")

# A record's first few terms tell its kind.
_MOST_TERMS = 6

_FEATURE = re.compile(r"(?!shop=|office=|historic=).+=(yes|no|only|limited)")


class _Ontology:
    """The bundled kinds by number, with the relation of each two."""

    def __init__(self) -> None:
        kinds = tourism_kinds()

        @functools.cache
        def lineage(name: str) -> frozenset[str]:
            return frozenset([name]).union(*map(lineage, kinds[name].parents))

        tops = [name for name, kind in kinds.items() if kind.parents == ["KindOfPlace"] and name != "FeatureOfAPlace"]
        names = [name for name in kinds if not lineage(name).isdisjoint(tops)]
        number_of = {name: number for number, name in enumerate(names)}
        below = np.zeros((len(names), len(names)), bool)
        self.by_spelling: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            below[number, [number_of[above] for above in lineage(name) if above in number_of]] = True
            for spelling in {*kinds[name].tags, *map(fold, kinds[name].labels)}:
                self.by_spelling[spelling].append(number)

        def within(*families: str) -> Array:
            return np.asarray(below[:, [number_of[family] for family in families]].any(axis=1))

        self.is_named_after, self.is_wide = within(*_NAMED_AFTER), within(*_WIDE)
        self.relations = np.full(below.shape, Relation.DIFFERENT, np.int8)
        for line in _COMPATIBLE:
            self.relations[np.ix_(*[within(*line.split())] * 2)] = Relation.COMPATIBLE
        for family in set(tops) - set(_NAMED_AFTER):
            self.relations[np.ix_(*[within(family)] * 2)] = Relation.SIMILAR
        self.relations[below | below.T] = Relation.SAME

    def of_words(self, words: str) -> list[int]:
        forms = (words, words.removesuffix("s"), words.removesuffix("es"), re.sub("ies$", "y", words))
        return next(filter(None, map(self.by_spelling.get, forms)), [])

    def of_term(self, label: Label) -> list[int]:
        """A tag goes by itself or by its key. Other terms go by their words, or else by the last: "toy museum"."""
        if "=" in label.term and "://" not in label.term:
            if tagged := self.by_spelling.get(label.term):
                return tagged
            # `shop=*` is a shop, but `amenity=*` may be anything.
            catch_alls = self.by_spelling.get(label.term.partition("=")[0] + "=*", [])
            return [kind for kind in catch_alls if not self.is_named_after[kind]]
        words = fold(label)
        return self.of_words(words) or self.of_words(words.rpartition(" ")[2])


ontology = functools.cache(_Ontology)


class Kinds:
    """Each record's kinds. The ontology's numbers come first, and each label has a number above them."""

    def __init__(self, places: Places) -> None:
        known, labels = ontology(), places.vocabulary.labels
        self._count = len(known.relations)
        spellings, label_numbers = numbered(map(fold, labels))
        of_terms = [
            [] if _FEATURE.fullmatch(label.term) else [*known.of_term(label), self._count + number]
            for label, number in zip(labels, label_numbers.tolist(), strict=True)
        ]
        # "Sports" is the kind of `shop=sports` in a source that drops the keys, whatever the word means alone.
        self._when_shared = np.full(self._count + len(spellings), Relation.SAME_WORD, np.int8)
        self._when_shared[[kinds[-1] for kinds in of_terms if len(kinds) > 1]] = Relation.SAME
        flat = np.array([kind for kinds in of_terms for kind in kinds], np.int32)
        terms = Side.of(places.term_offsets, places.term_numbers, np.arange(len(places)), _MOST_TERMS)
        kinds = Side.of(offsets_of(list(map(len, of_terms))), flat, terms.items, _MOST_TERMS)
        rows = terms.pairs[kinds.pairs]
        # The words of a name tell no kind: the Park Hotel is no park.
        has_category = np.ones(len(places), bool)
        if places.attributes:
            has_category[places.attributes.column(NAME_WORDS)[0]] = False
        self._numbers, rows = kinds.items[has_category[rows]], rows[has_category[rows]]
        self._offsets = offsets_of(np.bincount(rows, minlength=len(places)))
        is_known = self._numbers < self._count
        self.is_known = union_of_each(is_known, self._offsets)
        concepts = np.where(is_known, self._numbers, 0)
        self.is_wide = union_of_each(is_known & known.is_wide[concepts], self._offsets)
        is_own = is_known & ~known.is_named_after[concepts]
        self.is_named_after = self.is_known & ~union_of_each(is_own, self._offsets)
        # Records of the same kind share a bit. So do all wide ones, since a church may be filed as a place of worship.
        self.bits = union_of_each(np.uint64(1) << (self._numbers % 64).astype(np.uint64), self._offsets)
        self.bits |= self.is_wide.astype(np.uint64)

    def relations(self, first: Array, second: Array) -> Array:
        """The relation between the records of each pair of rows."""
        return in_batches(lambda one, other: self._best(self._of(one), self._of(other), len(one)), first, second)

    def relations_to(self, rows: Array, kinds: Array) -> Array:
        """The relation of each of these records to one kind of the ontology."""
        return in_batches(
            lambda some, own: self._best(self._of(some), Side(own, np.arange(len(own))), len(own)), rows, kinds
        )

    def _of(self, rows: Array) -> Side:
        return Side.of(self._offsets, self._numbers, rows, 3 * _MOST_TERMS)

    def _best(self, one: Side, other: Side, count: int) -> Array:
        left, right = crossed(one, other, count)
        first, second = one.items[left], other.items[right]
        relations = np.where(first == second, self._when_shared[first], Relation.UNKNOWN).astype(np.int8)
        known = np.maximum(first, second) < self._count
        relations[known] = ontology().relations[first[known], second[known]]
        best = np.zeros(count, np.int8)
        np.maximum.at(best, one.pairs[left], relations)
        return best
