"""Chooses what each column is for, from the user's word, its title and its first values."""

import re
from dataclasses import dataclass
from typing import Any

from recoskq.toolkit import is_description
from recoskq_tables import osm_export
from recoskq_tables.access import holds_answers
from recoskq_tables.cells import filled, texts
from recoskq_tables.position_columns import position_columns
from recoskq_tables.sample import Sample
from recoskq_tables.titles import key_of, numbers_rows, ranked

# Codes, answers and the format's own words, which say nothing about a kind of place.
_NO_KIND = re.compile(r"[\d\W]*|yes|no|true|false|feature|point|(multi)?polygon|node|way|relation|place", re.IGNORECASE)

# Filters look for these attributes by their keys.
_FILTERED = {"hours": "opening_hours", "wheelchair": "wheelchair"}


@dataclass
class Roles:
    """`position` is one column, or two with the northward axis first. `grid` says that the two are called x and y.

    `labels` give the words of a place that has no other terms. `filtered` holds the column for a filter's attribute.
    """

    position: list[str]
    grid: bool
    id: list[str]
    name: list[str]
    keywords: list[str]
    text: list[str]
    labels: list[str]
    filtered: dict[str, str]
    is_osm: bool

    @property
    def used(self) -> dict[str, list[str]]:
        roles = {"position": self.position, "id": self.id, "name": self.name, "terms": self.keywords}
        roles |= {"words": self.text} | {key: [title] for key, title in self.filtered.items() if key != title}
        return {role: titles for role, titles in roles.items() if titles}


def roles_of(sample: Sample, planar: bool) -> Roles:
    position, grid = position_columns(sample, planar)
    free = [title for title in sample.titles if title not in position]
    keywords, text = sample.named("keywords"), sample.named("text") or []
    is_osm = keywords is None and osm_export.is_export(free, sample.values)
    ids, name = _id(sample, free, is_osm), _name(sample, free, is_osm)
    if keywords is None:
        keywords = [] if is_osm else _keywords(sample, [title for title in free if title not in ids + name])
    labels = name + [title for title in free if title in ("folder", "sym")]
    if any(map(sample.values.get, keywords)) or is_osm:
        # A description is read for its meaning. As terms, its words would make a museum of church models a church.
        labels += filter(is_description, text)
        text = [title for title in text if not is_description(title)]
    else:
        text = text or labels
    filtered = {key: title for role, key in _FILTERED.items() for title in _filtered(sample, free, role)[:1]}
    if named := sample.named("description"):
        filtered["description"] = named[0]
    return Roles(position, grid, ids, name, keywords, text, labels, filtered, is_osm)


def _filtered(sample: Sample, free: list[str], role: str) -> list[str]:
    if (named := sample.named(role)) is not None:
        return named
    plain, *others = ranked(role, free)
    guesses = [title for rank in others for title in rank]
    return plain + [title for title in guesses if role == "hours" or holds_answers(texts(sample.values[title]))]


def _id(sample: Sample, free: list[str], is_osm: bool) -> list[str]:
    if (named := sample.named("id")) is not None:
        return named
    if typed := osm_export.id_columns(free) if is_osm else []:
        return typed
    plain, *others = ranked("id", free)
    unique = (title for rank in others for title in rank if _is_unique(sample.columns[title]))
    titled = sample.only("id", [["id"] if "id" in plain and "id (2)" not in plain else plain])
    # A key that a program added, such as `fid`, gives way to the publisher's own ids.
    key = [title for title in free if [title] == sample.source.primary_key]
    return titled or ([] if set(key) & set(others[1]) else key) or [*unique][:1] or _numbering(sample)


def _numbering(sample: Sample) -> list[str]:
    """A first column such as `N°` or `#`. Further along, or before a street, that is a house's number."""
    first, second = [*sample.titles, "", ""][:2]
    return [first] if numbers_rows(first, second) and _is_unique(sample.columns[first]) else []


def _is_unique(cells: list[Any]) -> bool:
    return len(set(texts(filled(cells, len(cells)))) - {""}) == len(cells)


def _name(sample: Sample, free: list[str], is_osm: bool) -> list[str]:
    if (named := sample.named("name")) is not None:
        return named
    plain, *others = ranked("name", free)
    # In French, a "nombre" is a number.
    worded = [[title for title in rank if _has_words(sample.values[title])] for rank in others if not is_osm]
    return sample.only("name", [plain, *worded])


def _keywords(sample: Sample, free: list[str]) -> list[str]:
    """Every column of categories, since a type refines a category, and then those of keywords."""
    plain, *others = (
        [title for title in rank if key_of(title) in ("keywords", "keyword") or _has_words(sample.values[title])]
        for rank in ranked("keywords", free)
    )
    return next(filter(None, others), []) + plain


def _has_words(values: list[Any]) -> bool:
    return not (values and all(map(_NO_KIND.fullmatch, texts(values))))
