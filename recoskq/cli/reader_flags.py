"""The flags that say how to read a source of places."""

from argparse import ArgumentParser, Namespace
from typing import Any

from recoskq.cli.plugin_files import add_plugin_files, plugin_files

_FLAGS: dict[str, dict[str, Any]] = {
    "planar": {"action": "store_true", "help": "positions are x and y on a plane, not degrees"},
    "reader": {"metavar": "SPEC", "help": "default: the one that accepts the data"},
    "lat_column": {"metavar": "TITLE", "help": "the column of latitudes, or of y"},
    "lon_column": {"metavar": "TITLE", "help": "the column of longitudes, or of x"},
    "position_column": {"metavar": "TITLE", "help": "one column of pairs or shapes, such as WKT"},
    "axis_order": {"metavar": "ORDER", "help": "in that column: lat,lon or lon,lat"},
    "id_column": {"metavar": "TITLE", "help": "the column of ids; '' numbers the places"},
    "name_column": {"metavar": "TITLE", "help": "the column of names"},
    "keywords_column": {"metavar": "TITLE", "action": "append", "help": "a column of terms; may be repeated"},
    "text_column": {"metavar": "TITLE", "action": "append", "help": "a column whose words are terms; may be repeated"},
    "description_column": {"metavar": "TITLE", "help": "the column of descriptions, if its title does not say so"},
    "hours_column": {"metavar": "TITLE", "help": "the column of opening hours"},
    "wheelchair_column": {"metavar": "TITLE", "help": "the column of wheelchair access"},
    "separators": {"metavar": "MARKS", "help": "what stands between keywords; default: ;,|/"},
    "crs": {"help": "the coordinate system of sources that declare none, such as EPSG:25830; default: degrees"},
    "force_crs": {"action": "store_true", "help": "use --crs even where a source declares another system"},
    "encoding": {"help": "such as cp1250; default: detected"},
    "sheet": {"metavar": "NAME", "action": "append", "help": "a workbook's sheet, or '*' for all; may be repeated"},
    "layer": {"metavar": "NAME", "action": "append", "help": "a layer of a geographic file; may be repeated"},
    "table": {"metavar": "NAME", "action": "append", "help": "a database's table, or '*' for all; may be repeated"},
    "sql": {"metavar": "SELECT", "help": "a query that gives a database's places"},
    "credit": {"metavar": "TEXT", "help": "whom to credit for the data, with every answer"},
}


def add_reading(parser: ArgumentParser) -> None:
    add_plugin_files(parser)
    group = parser.add_argument_group("reading the data")
    for name, settings in _FLAGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)


def reading_options(arguments: Namespace) -> dict[str, Any]:
    flags = {name: getattr(arguments, name) for name in _FLAGS if name in arguments}
    return {**flags, "plugins": plugin_files(arguments)}
