"""How words are compared, and how terms read."""

import re
import unicodedata
from typing import Self
from urllib.parse import unquote

# Only these marks are accents. In other scripts, such as kana and Devanagari, marks change the letter.
_FOLDS = {
    **dict.fromkeys(map(chr, range(0x300, 0x370)), ""),
    **dict.fromkeys("'’\u00ad\u200b\u200e\u200f\ufeff", ""),
    **dict.fromkeys("_-‐–—", " "),
    **dict(zip("øłđðı", "olddi", strict=True)),
    "æ": "ae",
    "œ": "oe",
}
# On long texts that are not all ASCII, this is four times as fast as `str.translate`.
_FOLDED = re.compile(f"[{re.escape(''.join(_FOLDS))}]")
_IRI = re.compile(r"[a-z][a-z0-9+.-]*://\S*[/#]([^/#\s]+)/?", re.IGNORECASE)
_TAG = re.compile(r"([\w:.-]+)=(.+)")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Where text begins that a spreadsheet would compute. A cell that is a negative number has none. A spreadsheet that
# splits at another mark than the file does ignores the file's quoting, and so begins a cell after any such mark.
_FORMULA = re.compile(r"""(?:\A(?!-[0-9]+(?:\.[0-9]+)?\Z)|(?<=[;,]))(?=[\s"]*[-=+@－＝＋＠])""")


def fold(text: str) -> str:
    """The text without case, accents or apostrophes, and with one space for each run of ` `, `_` and `-`."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return " ".join(_FOLDED.sub(lambda found: _FOLDS[found[0]], unicodedata.normalize("NFKD", text).casefold()).split())


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal acts on none."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def inert(cell: object) -> object:
    """A cell of a CSV file, as text that neither a spreadsheet nor a terminal acts on."""
    if not isinstance(cell, str):
        return cell
    return _FORMULA.sub("'", printable(cell))


class Label(str):
    """A term's readable words: "ice cream" for `amenity=ice_cream` or `…#IceCream`.

    `term` is the term as the data spells it.
    """

    term: str

    @classmethod
    def of(cls, term: str) -> Self:
        words = term
        if iri := _IRI.fullmatch(term):
            words = _WORD_START.sub(" ", unquote(iri[1])).lower()
        elif tag := _TAG.fullmatch(term):
            # `diet:vegan=yes` is about "vegan", and `diet:vegan=no` is not.
            subject = tag[1].rpartition(":")[2]
            words = {"yes": subject, "only": subject, "no": f"no {subject}"}.get(tag[2], tag[2])
        label = cls(words.replace("_", " "))
        label.term = term
        return label
