"""Finds the records that different sources identify alike: by their own ids, or by links to a public register."""

import re

import numpy as np

from recoskq.data.columns import Array, Texts
from recoskq.data.places import Places
from recoskq.data.twins.crossing import union_of_each
from recoskq.data.twins.hashing import distinct, hashes_of
from recoskq.text import fold

# Two teams may both have a place 17, but they cannot choose one of these ids by chance.
_PUBLIC_ID = re.compile(r"(node|way|relation)/\d+|Q\d+|[a-z]+://.+|urn:.+|(?=.*[a-f])[\da-f-]{24,}")

_OSM_ID = re.compile(r"(.*:)?(node|way|relation)/\d+")

_LINK_KEY = re.compile(r"(osm|openstreetmap|wikidata|gers|overture|fsq|foursquare)( ?(place )?(id|url|uri|link))?|qid")

# What a link may have before the id itself. A column of OpenStreetMap ids often lacks their types.
_BEFORE_ID = re.compile(
    r"\0(?:https?://(?:www\.)?(?:openstreetmap|osm|wikidata)\.org/(?:wiki/|entity/)?)?(?:(?:node|way|relation)/|[nwrNWR](?=\d))?"
)


def are_public(ids: Texts) -> Array:
    return np.fromiter(map(bool, map(_PUBLIC_ID.fullmatch, ids)), bool, len(ids))


def are_of_osm(ids: Texts) -> Array:
    return np.fromiter(map(bool, map(_OSM_ID.fullmatch, ids)), bool, len(ids))


def equal_neighbours(hashes: Array, rows: Array) -> tuple[Array, Array]:
    """Pairs of entries with equal hashes, in which each entry meets the one before it by row."""
    numbers = distinct(hashes)[1]
    repeated = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    order = repeated[(numbers[repeated].astype(np.int64) << 32 | rows[repeated]).argsort()]
    twice = np.flatnonzero(hashes[order[1:]] == hashes[order[:-1]])
    return order[twice], order[twice + 1]


def _links(places: Places) -> tuple[Array, Texts]:
    """The rows and values of the attributes that name a place in a register, such as `wikidata` or `osm_id`."""
    if not (attributes := places.attributes):
        return np.empty(0, np.intp), Texts.blank(0)
    return attributes.column(*(key for key in attributes.keys.words if _LINK_KEY.fullmatch(fold(key))))


def link_hashes(links: Texts) -> Array:
    """A hash of what each link names, however it is written. A cell such as "none" or "0" is no link, and gives 0."""
    has_number = union_of_each((links.data > ord("0")) & (links.data <= ord("9")), links.offsets)
    return np.where(has_number, hashes_of(links.edited(lambda text: _BEFORE_ID.sub("\0", f"\0{text}")[1:])), 0)


def linked(places: Places, ids: tuple[Array, Texts], sources: Array) -> tuple[Array, Array]:
    """The pairs of rows that share a link, or of which one has a link to the other's id."""
    rows, values = _links(places)
    if not len(rows):
        return rows, rows
    public = np.flatnonzero(are_public(ids[1]))
    rows, values = np.concatenate([rows, ids[0][public]]), Texts.joined([values, ids[1].take(public)])
    hashes = link_hashes(values)
    rows, hashes = rows[hashes > 0], hashes[hashes > 0]
    first, second = equal_neighbours(hashes, rows)
    is_across = sources[rows[first]] != sources[rows[second]]
    # A link that several places of one source have is to their chain or their building.
    is_kept = is_across & ~np.isin(hashes[first], hashes[first[~is_across & (rows[first] != rows[second])]])
    return rows[first[is_kept]], rows[second[is_kept]]
