"""Which attributes describe a place in prose. They are known by their keys, whichever reader or change gave them."""

import functools
import re

import numpy as np

from recoskq.data.columns import Array, Attributes
from recoskq.text import fold

_NOUN = (
    r"(descriptions?|descriptif|descripcion?|descrizione|descricao|(kurz|lang)?beschreibung|(be|om)schrijving"
    r"|kuvaus|opis|описание)"
)
_SIZE = r"(short|long|full|brief|main|text|html|courte?|longue|corta|larga|breve|kurz|lang|entidad|place|poi|site)"
_LANGUAGE = r"(?!id\b|url\b|src\b)[a-z]{2,3}"
_KEY = re.compile(
    rf"({_SIZE} ?|dc |dct |dcterms )?({_NOUN}|descr?|summary|abstract|about|overview|blurb|resumen)"
    rf"( ?{_SIZE})?( {_LANGUAGE})?( \d+)?"
)


@functools.lru_cache(maxsize=1 << 12)
def is_description(key: str) -> bool:
    """Whether an attribute's key is like `description`, `description:fi`, `shortDescription` or `Beschreibung`."""
    return len(key) < 40 and bool(_KEY.fullmatch(" ".join(re.findall(r"[^\W_]+", fold(key)))))


def description_keys(attributes: Attributes | None) -> list[str]:
    return list(filter(is_description, attributes.keys.words)) if attributes else []


def descriptions_in(attributes: Attributes | None) -> tuple[Array, list[str]]:
    """The rows of the places that have a description, and each one's. Several are joined, one to a line."""
    if not (attributes and (keys := description_keys(attributes))):
        return np.empty(0, np.intp), []
    rows, values = attributes.column(*keys)
    texts, starts = list(values), np.flatnonzero(np.diff(rows, prepend=-1))
    if len(starts) < len(rows):
        bounds = zip(starts.tolist(), [*starts[1:].tolist(), len(rows)], strict=True)
        texts = ["\n".join(texts[start:stop]) for start, stop in bounds]
    return rows[starts], texts
