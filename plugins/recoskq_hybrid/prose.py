"""Cuts a description into sentences, each of which is compared with a wish by itself."""

import html
import re
import unicodedata

# The rest of a description is not read, and a longer sentence is cut at a space.
_MOST_CHARACTERS, _MOST_SENTENCES, _LONGEST = 20_000, 40, 400

_BLOCK = re.compile(r"</?(?:p|br|div|li|tr|h\d)\b[^<>]*>", re.IGNORECASE)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|https?://\S+")

# A full stop ends no sentence after an initial, a title such as "St" or "Mme", or an ordinal such as "12." in German.
_END = re.compile(r"(?:[!?…]|(?<!\b\w)(?<!\b[A-Z]\w)(?<!\b\d\d)(?<!\bM[mr][es])(?<!\bSt[ae])\.)[\"”»)]?\s+|[\n。]")
_PIECE = re.compile(rf"\S.{{0,{_LONGEST - 1}}}(?=\s|$)|\S{{{_LONGEST}}}")
_WORDED = re.compile(r"[^\W\d_]{2}")


def sentences_of(description: str) -> list[str]:
    """The distinct sentences that have words, without markup and links."""
    composed = unicodedata.normalize("NFC", description[:_MOST_CHARACTERS])
    text = html.unescape(_MARKUP.sub(" ", _BLOCK.sub("\n", composed)))
    ends = [end.end() for end in _END.finditer(text) if end[0] == "\n" or not text[end.end() :][:1].islower()]
    whole = (" ".join(text[start:stop].split()) for start, stop in zip([0, *ends], [*ends, len(text)], strict=True))
    pieces = (piece for sentence in whole for piece in _PIECE.findall(sentence))
    return list(dict.fromkeys(filter(_WORDED.search, pieces)))[:_MOST_SENTENCES]
