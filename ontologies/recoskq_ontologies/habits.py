"""What trips need of the tourism ontology: usual stays, meal times, and what kind of place a tag is.

make_tourism.py writes each property on one line, so this needs no RDF parser and takes a few milliseconds.
"""

import functools
import re
from typing import NamedTuple

from recoskq import fold
from recoskq_ontologies import TOURISM

_TOP = "KindOfPlace"


class _Habits(NamedTuple):
    stays: dict[str, float]  # by tag, by a tag's value and by English name; "" stands for any other place
    hours: dict[str, tuple[float, float]]  # by meal
    meals: dict[str, str]  # by folded label
    kinds: dict[str, frozenset[str]]  # by tag: its class and all above it


@functools.lru_cache(maxsize=1 << 12)
def usual_stay(term: str) -> float:
    """The minutes at a place of this kind, which is a tag such as `amenity=cafe` or a name such as "cafe"."""
    stays, (key, equals, _) = _habits().stays, term.partition("=")
    return next(stays[each] for each in (term, f"{key}=*" if equals else fold(term), "") if each in stays)


def kinds_of(term: str) -> frozenset[str]:
    """The names of a tag's class and of all above it, such as `Transport`. It is empty for any other term."""
    kinds = _habits().kinds
    return kinds.get(term) or kinds.get(f"{term.partition('=')[0]}=*" if "=" in term else "", frozenset())


def meal_named(keyword: str) -> str | None:
    """The meal of which the keyword is a label, if any: breakfast, lunch or dinner."""
    return _habits().meals.get(fold(keyword))


def meal_hours(meal: str) -> tuple[float, float]:
    """The earliest and the latest minute of the day at which the meal usually begins."""
    return _habits().hours[meal]


@functools.cache
def _habits() -> _Habits:
    entries = dict(
        re.findall(r"^:(\w+) a owl:Class ;\n((?: .*\n)+)", TOURISM.read_text(encoding="utf-8"), re.MULTILINE)
    )

    def parents_of(kind: str) -> list[str]:
        return re.findall(r":(\w+)", _line("subClassOf", entries[kind]))

    @functools.cache
    def from_top(kind: str) -> frozenset[str]:
        return frozenset([kind]).union(*map(from_top, parents_of(kind)))

    @functools.cache
    def stay_of(kind: str) -> tuple[int, float]:
        """How far above the kind the nearest stay is given, and that stay."""
        if own := re.search(r":usualStay (\d+)", entries[kind]):
            return 0, float(own[1])
        steps, stay = min(map(stay_of, parents_of(kind) or [_TOP]), key=lambda each: each[0])
        return steps + 1, stay

    habits = _Habits({"": stay_of(_TOP)[1]}, {}, {}, {})
    for kind, entry in entries.items():
        tags = [tag for tag in re.findall(r'"(.*?)"', _line("notation", entry)) if "+" not in tag]
        habits.kinds.update(dict.fromkeys(tags, from_top(kind)))
        names = [*(tag.partition("=")[2] for tag in tags), *re.findall(r'"([^"]*)"@en', _line("rdfs:label", entry))]
        for name in (*tags, *(fold(name) for name in names if name not in ("yes", "only", "*"))) if tags else ():
            habits.stays.setdefault(name, stay_of(kind)[1])
        if times := [60.0 * int(hour) + int(m) for hour, m in re.findall(r"(\d\d):(\d\d)", _line("usualHours", entry))]:
            habits.hours[kind.lower()] = times[0], times[1]
            labels = re.findall(r'"([^"]*)"@', _line("rdfs:label", entry) + _line("altLabel", entry))
            habits.meals.update(dict.fromkeys(map(fold, labels), kind.lower()))
    return habits


def _line(predicate: str, entry: str) -> str:
    """The objects of one property of a class."""
    return entry.partition(f"{predicate} ")[2].partition("\n")[0]
