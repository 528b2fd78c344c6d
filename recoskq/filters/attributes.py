"""One attribute over many places: which of them pass a condition on it, and its values as numbers."""

import math
import re
from collections import defaultdict
from functools import cached_property, reduce

import numpy as np

from recoskq.data.columns import Array, numbered
from recoskq.data.numerals import read_coordinate
from recoskq.data.places import Places
from recoskq.errors import DataError, QueryError, quoted
from recoskq.query.where import ANY_VALUE, ORDERINGS, Condition
from recoskq.text import fold

_TRUTHS = {"true": "yes", "false": "no"}
# These may as well be a grade, a compass point or a number. The attribute's other values tell.
_SHORT_TRUTHS = {"y": "yes", "t": "yes", "1": "yes", "n": "no", "f": "no", "0": "no"}
_FREE = re.compile(
    r"free( (entry|entrance|admission|of charge))?|gratis|gratuit[eoa]?|kostenlos|kostenfrei|(eintritt )?frei"
    r"|entrada (libre|gratuita)|entree (libre|gratuite)"
)
_NUMERAL = re.compile(r"(-?(?:0|[1-9]\d*))\.0+|-?[\d.]+")

# A number with a currency, a per cent sign or a scale, such as "€12", "12 EUR", "80%" or "4.5/5". Other units may
# differ from place to place, so a value that has one is no number.
_AMOUNT = re.compile(r"(?:[A-Z]{0,3}[$€£¥₹₽]?\s*)([-+−]?[\d.,][\d.,'’\s]*?)\s*(?:[$€£¥₹₽%★*]|[A-Z]{3}|stars?|/\s*\d+)?")


class Attribute:
    """The values of one key among some places, from their attributes and from terms like `diet:vegan=yes`.

    Entry `i` says that the place in row `rows[i]` has the value `values[codes[i]]`.
    """

    def __init__(self, places: Places, key: str, terms: list[int]) -> None:
        """`terms` are the numbers of the terms that have this key."""
        self.key, self._count = key, len(places)
        self.rows, self.values, self.codes = np.empty(0, np.intp), list[str](), np.empty(0, np.int32)
        if attributes := places.attributes:
            self.rows, texts = attributes.column(*(each for each in attributes.keys.words if fold(each) == fold(key)))
            self.values, self.codes = numbered(texts)
        if terms:
            having = [places.having(term) for term in terms]
            codes = np.repeat(np.arange(len(terms)) + len(self.values), list(map(len, having)))
            self.rows, self.codes = np.concatenate([self.rows, *having]), np.concatenate([self.codes, codes])
            self.values += [places.vocabulary.terms[term].partition("=")[2] for term in terms]

    def passing(self, condition: Condition, is_yes_or_no: bool) -> Array:
        """Whether each place passes. One without the attribute never does.

        `is_yes_or_no` says that values such as `Y` and `1` stand for yes, and such as `N` and `0` for no.
        """
        plain, refused, limits = condition.parted()
        if is_yes_or_no:
            plain, refused = _with_short_truths(plain), _with_short_truths(refused)
        if not (refused or limits):
            return self._having(plain)
        passing = self._within(limits) if limits else self._having([ANY_VALUE])
        if refused:
            passing &= ~self._having(refused)
        if plain:
            passing |= self._having(plain)
        return passing

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether no value is a number or a letter that cannot mean yes or no. Words such as "leashed" do no harm."""
        return not any(
            value not in _SHORT_TRUTHS and (any(map(str.isdigit, value)) or (len(value) == 1 and value.isalpha()))
            for value in self._codes_by_spelling
        )

    @cached_property
    def numbers(self) -> Array:
        """Each value as a number, or NaN if it is none."""
        try:
            numbers = np.array(self.values, np.float64)
        except ValueError:
            numbers = np.array(self._read(list(map(_amount, self.values))), np.float64)
        return np.where(np.isinf(numbers), math.nan, numbers)

    @cached_property
    def number_by_place(self) -> Array:
        """Each place's largest number, or NaN if it has none."""
        numbers = np.full(self._count, math.nan)
        np.fmax.at(numbers, self.rows, self.numbers[self.codes])
        return numbers

    @cached_property
    def texts(self) -> tuple[int, list[str]]:
        """How many entries are not numbers, and some of their values."""
        is_text = np.isnan(self.numbers)
        return int(is_text[self.codes].sum()), [self.values[code] for code in np.flatnonzero(is_text)[:3]]

    def _read(self, amounts: list[str]) -> list[float | None]:
        """The whole column tells whether a comma stands for thousands or for decimals."""
        column = "\n".join(amounts)
        try:
            return [read_coordinate(amount, degrees=False, among=column) for amount in amounts]
        except DataError as error:
            raise QueryError(f"The attribute {quoted(self.key)} cannot be read as numbers: {error}.") from None

    def _within(self, limits: list[tuple[str, float]]) -> Array:
        """Whether each place has a number that passes all these comparisons."""

        def passes(numbers: Array) -> Array:
            passing: Array = reduce(np.logical_and, [ORDERINGS[sign](numbers, limit) for sign, limit in limits])
            return passing

        within, (rows, numbers) = passes(self.number_by_place), self._lesser_numbers
        within[rows[passes(numbers)]] = True
        return within

    @cached_property
    def _lesser_numbers(self) -> tuple[Array, Array]:
        """The rows and the numbers that `number_by_place` leaves out, since a place has several."""
        numbers = self.numbers[self.codes]
        is_lesser = numbers < self.number_by_place[self.rows]
        return self.rows[is_lesser], numbers[is_lesser]

    def _having(self, wanted: list[str]) -> Array:
        """Whether each place has one of these values."""
        is_wanted, having = np.full(len(self.values), ANY_VALUE in wanted), np.zeros(self._count, bool)
        for value in wanted:
            is_wanted[self._codes_by_spelling.get(_comparable(value), [])] = True
        having[self.rows.compress(is_wanted.take(self.codes))] = True
        return having

    @cached_property
    def _codes_by_spelling(self) -> dict[str, list[int]]:
        """A value like `pizza;italian` is found by the whole and by each part."""
        codes = defaultdict(list)
        for code, value in enumerate(self.values):
            for part in {value, *value.split(";")}:
                codes[_comparable(part)].append(code)
        return codes


def _amount(value: str) -> str:
    """The number as the value writes it, or nothing."""
    if found := _AMOUNT.fullmatch(value.strip()):
        return found[1]
    return "0" if _FREE.fullmatch(fold(value)) else ""


def asks_yes_or_no(condition: Condition) -> bool:
    plain, refused, _ = condition.parted()
    return bool(_truths_in(plain + refused))


def _truths_in(wanted: list[str]) -> set[str]:
    """A digit that is asked for stays a number, so that `floors=1` does not find `yes`."""
    words = {word for word in map(_comparable, wanted) if not word.isdigit()}
    return {_SHORT_TRUTHS.get(word, word) for word in words} & {"yes", "no"}


def _with_short_truths(wanted: list[str]) -> list[str]:
    truths = _truths_in(wanted)
    return [*wanted, *truths, *(short for short, truth in _SHORT_TRUTHS.items() if truth in truths)]


def _comparable(value: str) -> str:
    """A value as it is compared for equality.

    Digits stay as they are written, since the postcode 00100 is not 100, and room 1.10 is not room 1.1. The one
    exception is a whole number's ".0", which data frames add.
    """
    if numeral := _NUMERAL.fullmatch(value := value.strip()):
        return numeral[1] or value
    return _TRUTHS.get(folded := fold(value), folded)
