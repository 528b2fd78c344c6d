"""Finds places by name, without a Python object for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array, Attributes, Texts, spans
from recoskq.text import fold

_NAME_KEY = re.compile(r"((alt|int|loc|official|short)_)?name(:.+)?")

# Above this many names, a misspelt one is compared only with those that share a word with it.
_COMPARED = 100_000

_BETWEEN_WORDS = b'\0 ,:;!?()"/'


class NameList(NamedTuple):
    """Folded names and the row of each one's place, sorted by row. A place may have several names."""

    names: Texts
    rows: Array

    @classmethod
    def of(cls, *columns: tuple[Array, Texts]) -> "NameList":
        names = Texts.joined([Texts.terminated(chunk) for _, texts in columns for chunk in _folded(texts)])
        rows = np.concatenate([rows for rows, _ in columns], dtype=np.int32, casting="same_kind")
        kept = np.flatnonzero(np.diff(names.offsets) > 1)
        if len(kept) == len(rows) and not (rows[1:] < rows[:-1]).any():
            return cls(names, rows)
        kept = kept[rows[kept].argsort(kind="stable")]
        return cls(names.take(kept), rows[kept])

    def equal_to(self, phrase: str) -> set[int]:
        return set(map(self.rows.item, self.names.find(phrase)))

    def holding(self, phrase: str, among: Array | None = None) -> Array:
        """The rows with a name that contains the phrase as whole words. An empty phrase matches every name."""
        if not len(self.rows):
            return self.rows
        if among is not None:
            among = among.astype(np.int32)
            entries, _ = spans(self.rows.searchsorted(among), self.rows.searchsorted(among, side="right"))
            return NameList(self.names.take(entries) if phrase else self.names, self.rows[entries]).holding(phrase)
        return np.unique(self.rows[self._holding(phrase)] if phrase else self.rows)

    def _holding(self, phrase: str) -> Array:
        data, offsets = self.names.data, self.names.offsets
        # The pattern begins with the phrase itself, since a look-behind at its start would disable re's fast scan.
        pattern = re.compile(re.escape(phrase.encode(errors="replace")) + b"(?=[%s])" % _BETWEEN_WORDS)
        starts = np.fromiter((found.start() for found in pattern.finditer(data.data)), offsets.dtype)
        begins_a_word = np.isin(data[starts - 1], list(_BETWEEN_WORDS))
        entries: Array = offsets.searchsorted(starts[begins_a_word], side="right") - 1
        return entries

    def containing(self, pieces: Sequence[str], most: int | None = None) -> "NameList":
        """The names that have each of these folded texts anywhere in them. The search ends once `most` are found."""
        found, pieces = self, sorted(dict.fromkeys(pieces), key=len, reverse=True)
        for left, piece in enumerate(pieces, 1 - len(pieces)):
            hits = re.finditer(re.escape(piece.encode(errors="replace")), found.names.data.data)
            starts = np.fromiter(
                (hit.end() - 1 for hit in islice(hits, None if left else most)), found.names.offsets.dtype
            )
            entries = np.unique(found.names.offsets.searchsorted(starts, side="right") - 1)
            found = NameList(found.names.take(entries), found.rows[entries])
        return found

    def like(self, phrase: str, count: int) -> list[int]:
        """The rows of a few places with similar names."""
        from rapidfuzz import fuzz, process

        entries = np.arange(min(len(self.rows), _COMPARED + 1))
        if len(entries) > _COMPARED:
            entries = self._holding(max(phrase.split(), key=len, default="?"))[:_COMPARED]
        rows = dict(zip(self.names.take(entries), self.rows[entries].tolist(), strict=True))
        found = process.extract(phrase, rows.keys(), scorer=fuzz.token_set_ratio, limit=count, score_cutoff=80)
        return list(dict.fromkeys(rows[name] for name, _, _ in found))


def list_names(names: Texts | None, attributes: Attributes | None) -> NameList:
    """Each place's names, counting `alt_name`, `name:sv` and the like."""
    columns = [(np.arange(len(names or ())), names or Texts.blank(0))]
    if attributes:
        rows, values = attributes.column(*filter(_NAME_KEY.fullmatch, attributes.keys.words))
        indices, parts = values.split(";")
        columns.append((rows[indices], parts))
    return NameList.of(*columns)


def list_brands(attributes: Attributes | None) -> NameList:
    return NameList.of(attributes.column("brand") if attributes else (np.arange(0), Texts.blank(0)))


def names_of(name: str | None, attributes: Mapping[str, str], brands: bool) -> list[str]:
    """One place's names as the data spells them. They are those that `list_names` and `list_brands` fold."""
    others = [part for key, value in attributes.items() if _NAME_KEY.fullmatch(key) for part in value.split(";")]
    return [name or "", *others, attributes.get("brand", "") if brands else ""]


def _folded(texts: Texts) -> Iterator[str]:
    return (fold(chunk).replace(" \0", "\0").replace("\0 ", "\0") + "\0" for chunk in texts.chunks())
