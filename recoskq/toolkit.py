"""Helpers for the authors of plugins: messages, limits, columns, text files and caches.

Names load on first use, so that listing the plugins imports nothing heavy.
"""

from typing import TYPE_CHECKING

from recoskq.addresses import public_name, split_password, without_passwords
from recoskq.errors import listed, quoted
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_QUALITIES, MAX_TOP
from recoskq.parts.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from recoskq.cache import cache_folder, drafted
    from recoskq.data.annexes_ahead import annexes_ahead
    from recoskq.data.columns import numbered, offsets_of, spans
    from recoskq.data.container import is_index
    from recoskq.data.descriptions import is_description
    from recoskq.data.gazetteer import Gazetteer
    from recoskq.data.numerals import read_coordinate
    from recoskq.data.open_index import open_index
    from recoskq.data.rows import Delimited, Header, Rows
    from recoskq.data.saved import save_index
    from recoskq.data.scenery import Scenery
    from recoskq.data.table import Table
    from recoskq.data.text_file import HEADER_WITHIN, TextFile
    from recoskq.hours.timetable import local_time
    from recoskq.language.stop_words import is_negation
    from recoskq.parts.python_files import FunctionInFile
    from recoskq.progress import progress_bar
    from recoskq.space import EARTH_RADIUS, in_space

_HOMES = {
    "cache": ("cache_folder", "drafted"),
    "data.annexes_ahead": ("annexes_ahead",),
    "data.columns": ("numbered", "offsets_of", "spans"),
    "data.container": ("is_index",),
    "data.gazetteer": ("Gazetteer",),
    "data.descriptions": ("is_description",),
    "data.numerals": ("read_coordinate",),
    "data.open_index": ("open_index",),
    "data.rows": ("Delimited", "Header", "Rows"),
    "data.saved": ("save_index",),
    "data.scenery": ("Scenery",),
    "data.table": ("Table",),
    "data.text_file": ("HEADER_WITHIN", "TextFile"),
    "hours.timetable": ("local_time",),
    "language.stop_words": ("is_negation",),
    "parts.python_files": ("FunctionInFile",),
    "progress": ("progress_bar",),
    "space": ("EARTH_RADIUS", "in_space"),
}

__all__ = [
    "EARTH_RADIUS",
    "HEADER_WITHIN",
    "MAX_KEYWORDS",
    "MAX_KEYWORD_LENGTH",
    "MAX_QUALITIES",
    "MAX_TOP",
    "Delimited",
    "FunctionInFile",
    "Gazetteer",
    "Header",
    "Rows",
    "Scenery",
    "Table",
    "TextFile",
    "annexes_ahead",
    "cache_folder",
    "drafted",
    "in_space",
    "is_description",
    "is_index",
    "is_negation",
    "lazy_exports",
    "listed",
    "local_time",
    "numbered",
    "offsets_of",
    "open_index",
    "progress_bar",
    "public_name",
    "quoted",
    "read_coordinate",
    "save_index",
    "spans",
    "split_password",
    "without_passwords",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, _HOMES, "recoskq")
