"""Terms from columns of keywords, and from the words of names and descriptions."""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import Any

from recoskq import is_filler
from recoskq.toolkit import is_negation
from recoskq_tables.cells import LISTS, MISSING, Text, decoded, listed_cells, text_of, texts, values_of

# The marks of brackets, lists and paths. Most columns have none, and are split faster.
_UNUSUAL = "([{/>"
_PATH = re.compile(r"(?:/[^/\s]+){2,}/?")
_SLASH = re.compile(r"(?<=[^\W\d]{2}) ?/ ?(?=[^\W\d]{2})")
_KEEPS_SLASHES = re.compile(r"^/|[:=(]|\w\.\w")
_GDAL_LIST = re.compile(r"\(\d+:(.*)\)")
_QUOTES = re.compile(r"""["]|(?:^|(?<=, ))'|'(?=, |$)""")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")

# Anything but digits, spaces and punctuation. `\w` would break words at their combining marks.
_WORD = re.compile(r"[^\s\x00-@\[-`{-¿×÷\u2000-\u2bff\u3000-\u303f\ufffd]{2,}")
_CLAUSE_END = re.compile(r"[.,;:!?()\n]")
_MARKUP = re.compile(r"<[^<>]*>|&\w+;|https?://\S+")

# What programs call a sheet, layer or folder that has no name yet, and the ending of an imported file.
_UNTITLED = re.compile(
    r".*\b(untitled|sin título|sans (titre|nom)|unbenannte?|ohne titel)\b.*"
    r"|^(my|temporary) places$"
    r"|^(sheet|hoja|feuille|feuil|tabelle|layer|capa|calque|ebene)[ _]?\d*$|\.(csv|xlsx?|km[lz]|gpx)$",
    re.IGNORECASE,
)

# GPX symbols that only mark a spot.
_MARKER = re.compile(
    r"(?i)^(waypoint|wpt|default|generic|none|navaid|(\w+ )?(flag|pin|dot|block|circle|diamond|square|triangle|star))"
    r"\b.*"
)


class Splitter:
    """Splits cells at any of the `separators`, and at line breaks. A slash separates only words, and not a path."""

    def __init__(self, separators: str) -> None:
        self._at_slashes, separators = "/" in separators, separators.replace("/", "")
        self._separators, marks = separators + "\r\n", re.escape(separators) + r"\r\n"
        self._plain = re.compile(rf"[^{marks}\s](?:[^{marks}]*[^{marks}\s])?").findall
        # "Restaurant (pizza, pasta)" is one term, and "Cafe, Coffee, and Tea House" is one step of a path.
        listing_step = rf" > (?:[^,>{marks}]+, )+(?=(?:and|or|&) )"
        self._bracketed = re.compile(rf"(?:\([^()]*\)|{listing_step}|[^{marks}])+").findall

    def __call__(self, column: Any) -> list[Sequence[str]]:
        if not isinstance(column, Text) and not set(map(type, cells := listed_cells(column))).isdisjoint(LISTS):
            return [_items(cell) if isinstance(cell, LISTS) else self._split(text_of(cell)) for cell in cells]
        cells = texts(column)
        text, missing = "\0".join(cells), MISSING.intersection(cells)
        if missing - {""} or any(mark in text for mark in _UNUSUAL):
            return list(map(functools.cache(self._split), cells))
        mark, *others = [mark for mark in self._separators if mark in text] or ["\n"]
        if not (others or missing):
            # The usual case: one separator, with a word right on each side of it.
            edged = f"{mark}{text}{mark}".replace("\0", mark)
            spaces = [space for space in " \t\xa0" if space in text]
            if not (mark * 2 in edged or any(mark + space in edged or space + mark in edged for space in spaces)):
                return list(map(str.split, cells, itertools.repeat(mark)))
        return list(map(self._plain, cells))

    def _split(self, cell: str) -> list[str]:
        if cell in MISSING:
            return []
        if counted := _GDAL_LIST.fullmatch(cell):
            cell = f"[{counted[1]}]"
        if cell[0] + cell[-1] in ("[]", "{}"):
            # NumPy prints a list without commas, and PostgreSQL without quotation marks.
            items = decoded(re.sub(r"'\s+'", "', '", cell))
            items = sorted(map(str, items)) if isinstance(items, set) else items
            return _items(items if isinstance(items, list) else self._bracketed(_QUOTES.sub("", cell[1:-1])))
        terms = _items(self._bracketed(cell))
        if self._at_slashes and "/" in cell:
            return [part for term in terms for part in ([term] if _KEEPS_SLASHES.search(term) else _SLASH.split(term))]
        return terms


def _items(items: Any) -> list[str]:
    return [term for item in items for term in _terms_of(text_of(_label(item)))]


def _label(item: object) -> object:
    return next(filter(None, map(item.get, ("name", "title", "label"))), None) if isinstance(item, dict) else item


@functools.lru_cache(1 << 14)
def _terms_of(text: str) -> tuple[str, ...]:
    """The end of a path such as /content/HistoricBuildings, or the steps of Food > Pizza from the narrowest.

    A broader step that lists several kinds, as "Cafe, Coffee, and Tea House" does, is left out. The place is only one
    of them, and the next step says which.
    """
    if _PATH.fullmatch(text):
        return (_WORD_START.sub(" ", text.rstrip("/").rpartition("/")[2]),)
    narrowest, *broader = map(str.strip, reversed(re.split(" >>? ", text)))
    return tuple(filter(None, [narrowest, *(step for step in broader if ", " not in step)]))


def meant(title: str, column: Any) -> Any:
    """A column of folders or of GPX symbols, less the names that a program gave. Any other is as it was."""
    if not (unmeant := {"folder": _UNTITLED, "sym": _MARKER}.get(title)):
        return column
    cleaned = functools.cache(lambda path: " ".join(unmeant.sub("", step) for step in path.split(" > ")))
    return list(map(cleaned, values_of(column)))


def words_of(column: Any, prose: bool) -> list[Sequence[str]]:
    """The words that mean something. In prose, those that follow a negation in their clause do not count."""
    cells = values_of(column)
    rows = list(map(_affirmed if prose else _WORD.findall, map(str.lower, cells)))
    is_kept = {word for word in set().union(*rows) if not is_filler(word)}.__contains__
    return [list(dict.fromkeys(filter(is_kept, row))) for row in rows]


def _affirmed(text: str) -> list[str]:
    words = []
    for clause in _CLAUSE_END.split(_MARKUP.sub(" ", text)):
        for word in _WORD.findall(clause):
            if _is_negation(word):
                break
            words.append(word)
    return words


_is_negation = functools.lru_cache(1 << 16)(is_negation)
