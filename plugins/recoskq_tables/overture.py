"""Overture Maps' places, in the old schema of `categories` and the new one of `taxonomy`."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from recoskq_tables.cells import LISTS, decoded, filled, listed_cells, texts
from recoskq_tables.source import Batch
from recoskq_tables.sparse import columns_of

CREDIT = "Overture Maps Foundation"

_CATEGORIES = ("categories.primary", "categories.main", "taxonomy.primary", "basic_category")

# Bookkeeping, which would outweigh the places themselves.
_UNNEEDED = re.compile(r"(bbox|sources|version|theme|type|names\.rules|brand\.names\.(common|rules))(\..*)?")

_OWN_TITLE = re.compile(
    r"(names?|categor(y|ies)|taxonomy)[._](primary|main)|(primary|main)_(name|category)|basic_cate(gory)?"
    r"|operating_(status)?",
    re.IGNORECASE,
)
# Its ids are UUIDs, and were once 32 hexadecimal digits.
_OWN_ID = re.compile(r"[\da-f]{8}(-?[\da-f]{4}){4}[\da-f]{8}")

_RENAMED = {
    "brand.names.primary": "brand",
    "brand.wikidata": "brand:wikidata",
    "websites": "website",
    "phones": "phone",
}
_ADDRESS = {
    "freeform": "addr:street",
    "locality": "addr:city",
    "postcode": "addr:postcode",
    "region": "addr:state",
    "country": "addr:country",
}


def is_overture(titles: Collection[str]) -> bool:
    return "names.primary" in titles and any(title in titles for title in _CATEGORIES)


def is_needed(title: str) -> bool:
    return not _UNNEEDED.fullmatch(title)


def tidied(batch: Batch) -> Batch:
    """The columns with the main category first, and with OpenStreetMap's names for attributes."""
    columns, tidy = batch.columns, dict[str, Any]()
    for title in sorted(filter(is_needed, columns), key=lambda title: title not in _CATEGORIES[:3]):
        if title == "addresses":
            parts = columns_of([_first(decoded(cell)) for cell in listed_cells(columns[title])])
            tidy |= {name: parts[part] for part, name in _ADDRESS.items() if part in parts}
        else:
            tidy[_RENAMED.get(title, title.replace("names.common.", "name:"))] = columns[title]
    return batch._replace(columns=tidy)


def _first(addresses: Any) -> Mapping[str, Any]:
    return addresses[0] if isinstance(addresses, LISTS) and len(addresses) and isinstance(addresses[0], dict) else {}


def is_origin_of(columns: Mapping[str, Any]) -> bool:
    """Whether the columns come from Overture, though they may have been picked, flattened or renamed."""
    ids = texts(filled(columns.get("id", []), 1))
    return any(map(_OWN_TITLE.fullmatch, columns)) or any(map(_OWN_ID.fullmatch, ids))
