"""Takes a written address apart, and reduces a name to the words that tell it from others."""

import functools
import re
from typing import NamedTuple

from recoskq.text import fold

# Each list holds the spellings of one word. The first stands for them all.
_STREET_TYPES = (
    "st street saint str strasse sankt; av ave avenue avenida avda avinguda; bd blvd boulevard bld bulevar bulevard; "
    "rd road; dr drive doutor doctor docteur; ln lane; ct court; hwy highway; pkwy parkway; sq square; "
    "ter terrace; cir circle; r rua rue; c calle cl carrer; pl place plaza pza plza placa platz; pc praca pca; "
    "pzza piazza; po paseo passeig; ctra carretera; tv trav travessa travesia; estr estrada; al alameda allee; "
    "ch chemin; rte route; imp impasse; quai; via; vle viale; cso corso; ul ulica ulitsa; ул улица; пер переулок; "
    "пр просп проспект; пл площадь"
)
_OTHER_SHORT_FORMS = "n north; s south; e east; w west; ste sainte; sta santa; mt mount; gen gal general; cel coronel"


def _short_forms(lists: str) -> dict[str, str]:
    return {word: words[0] for words in map(str.split, lists.split(";")) for word in words}


_SHORT = _short_forms(_STREET_TYPES) | _short_forms(_OTHER_SHORT_FORMS)
_TYPES = frozenset(_short_forms(_STREET_TYPES).values())
_PARTICLES = frozenset("the of de del des du da das do dos di della la le les el los las".split())

_ELIDED = re.compile(r"\b[dl]['’](?=\w)", re.IGNORECASE)
_JOINED_STREET = re.compile(r"(?<=\w\w)str(asse)?\b")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~«»“”、。，]+")

# Such as 13-15, 7;9, 12 bis, 9b, 30-F, or the Russian 15а к2.
_NUMBER = r"\d{1,5}(?:\s?[-–;]\s?\d{1,5}){0,5}(?:\s?(?:bis|ter)\b|-?[^\W\d]\b)?(?:\s?[кс]\d{1,2})?"
_POSTCODE = r"\d{4,6}(?:-\d{3,4})?"
# A lone letter after a space belongs to the number, unless it is a short word of the street, as in "12 W Main St".
_LEADING = re.compile(rf"({_NUMBER}(?: (?![nsewr])[a-z](?=,| \w+ \w))?)(?:,\s*|\s+)([^,]*[^\W\d][^,]*)(?:,(.*))?", re.I)
_TRAILING = re.compile(
    rf"([^,]*?[^\W\d][^,]*?)(?:,\s*|\s+|(?<=\.))(?:(?:n[or°º]?|num|д)\.? ?|#)?({_NUMBER}(?: [^\W\d]\b)?)"
    rf"(?:(?<=[^\W\d]) ?\d{{1,3}}|/[\w/]+)?(?:\s*,(.*)|\s+({_POSTCODE} .*))?",
    re.I,
)
_UNIT = re.compile(r"\s+(?:(?:suite|unit|apt|floor|fl)\b|ste\.? (?:\d|\w\b)|#).*", re.I)
_HOUSES = re.compile(r"(\d+)\s?(?:[-–]\s?(\d+))?[\s-]?([^\W\d]*?(?: ?[кс]\d+)?)\b")
_POSTCODES = re.compile(rf"\b(?:[A-Z]{{1,2}}-)?{_POSTCODE}\b|\b[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}\b")


class Address(NamedTuple):
    """`number` is empty if there is none. `rest` is what follows the street and the number, such as the town."""

    street: str
    number: str
    rest: str


@functools.lru_cache(1 << 16)
def split_address(text: str) -> Address:
    """The number may stand before the street or after it."""
    text = text.strip()
    if found := _LEADING.fullmatch(text):
        return Address(_UNIT.sub("", found[2]).strip(), found[1], (found[3] or "").strip())
    if found := _TRAILING.fullmatch(text):
        return Address(found[1].strip(), found[2], (found[3] or found[4] or "").strip())
    street, _, rest = text.partition(",")
    return Address(street.strip(), "", rest.strip())


@functools.lru_cache(1 << 16)
def houses_in(number: str) -> tuple[tuple[int, int, str], ...]:
    """The first house, the last one and the letter of each number in a text such as `13-15` or `2a;4`."""
    first, *others = map(str.strip, re.split("[;,]", number[:100].lower()))
    # What follows a comma may be a floor, as in "13 A, 5. krs".
    found = [each.groups("") for each in (_HOUSES.search(first), *map(_HOUSES.fullmatch, others)) if each]
    return tuple(
        (int(first), max(int(first), int(last or 0)), letter.replace(" ", "")) for first, last, letter in found
    )


def without_postcode(text: str) -> str:
    return " ".join(_POSTCODES.sub("", text).split())


@functools.lru_cache(1 << 16)
def words_of(name: str) -> tuple[str, ...]:
    """Its folded words, less articles and punctuation, and with "Avenue", "Ave" and "Av." as one word."""
    words = _WORD.findall(_JOINED_STREET.sub(" str", fold(_ELIDED.sub("", name))))
    return tuple(_SHORT.get(word, word) for word in words if word not in _PARTICLES) or tuple(words)


def without_street_type(words: tuple[str, ...]) -> tuple[str, ...]:
    """The words less the one, first or last, that says "street", "calle" or the like."""
    return words[1:] if words[:1] and words[0] in _TYPES else words[:-1] if words and words[-1] in _TYPES else words


def spelled_out(words: tuple[str, ...]) -> list[str]:
    """Those of the words that have one spelling, and so stand as they are in every folded name that has them."""
    return [word for word in words if word not in _SHORT]
