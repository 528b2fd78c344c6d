"""The parts of an IRI that people use as a name."""

import re
from urllib.parse import quote, unquote

from recoskq import Label

_QUALIFIED = re.compile(r"[A-Za-z][\w+.-]*:[^\s=]+")


def local_name(name: str) -> str:
    """The end of an IRI or of a prefixed name, such as `schema:Museum`. Any other text is its own local name."""
    return unquote(re.split("[/#:]", name.rstrip("/#"))[-1]) if _QUALIFIED.fullmatch(name) else name


def words_of(name: str) -> str:
    """The words of a local name: "art museum" for `ArtMuseum` or `art_museum`."""
    return str(Label.of(f"x:///{quote(name, safe='', errors='replace')}")) if name else ""
