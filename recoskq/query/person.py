"""The people of a joint visit, as the user gives them."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from recoskq.errors import QueryError, listed, quoted
from recoskq.limits import MAX_PEOPLE
from recoskq.query.options import Position
from recoskq.query.query import Keywords


@dataclass(frozen=True)
class Person(Position):
    """One of several visitors. Keywords and position are as `Engine.search` takes them."""

    keywords: Keywords
    _: KW_ONLY
    name: str | None = None


def checked_people(given: Any) -> list[Person]:
    people = list(itertools.islice(given, MAX_PEOPLE + 1)) if isinstance(given, Iterable) else []
    if not 1 <= len(people) <= MAX_PEOPLE or isinstance(given, str | Mapping):
        raise QueryError(f"The people {quoted(given)} must be a list of 1 to {MAX_PEOPLE}, each a recoskq.Person.")
    fields = [field.name for field in dataclasses.fields(Person)]
    for person in people:
        if not (
            isinstance(person, Person) or (isinstance(person, Mapping) and {"keywords"} <= person.keys() <= set(fields))
        ):
            raise QueryError(
                f"{quoted(person)} is not a person. Give a recoskq.Person, or a dictionary with keywords and a "
                f"position. Its keys may be: {listed(fields)}."
            )
    return [person if isinstance(person, Person) else Person(**person) for person in people]
