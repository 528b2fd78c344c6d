"""The flags that several commands share. Those of a search are made from the declarations of its options."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

import recoskq
from recoskq.cli.plugin_files import plugin_files
from recoskq.cli.reader_flags import add_reading, reading_options
from recoskq.errors import QueryError
from recoskq.parallel import check_workers
from recoskq.query.declaration import options_in
from recoskq.query.options import POSITION, Options, Position
from recoskq.query.query import distinct_wishes
from recoskq.query.values import Choice, Flag
from recoskq.query.wish import Wish
from recoskq.query.wish_text import read_sentence, read_wishes

PARTS = ("similarity", "index", "distance", "solver", "parser")

STATUSES = "Exit status: 0 for an answer, even a partial one; 1 if nothing matched; 2 for bad input."


class Once(Action):
    """An argparse action that refuses a repeated flag, whose later value would silently win. `const` is the advice."""

    def __call__(self, parser: ArgumentParser, arguments: Namespace, value: object, flag: str | None = None) -> None:
        if getattr(arguments, self.dest, value) != value:
            parser.error(f"{flag} is given twice. {self.const}")
        setattr(arguments, self.dest, value)


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}


def search_options(arguments: Namespace) -> dict[str, Any]:
    """The options given, checked before the data loads so that a mistake costs no wait."""
    chosen = given(arguments, options_in(Options))
    Options(**chosen)
    if "cost" in chosen:
        recoskq.Registry(plugin_files(arguments)).create("cost", chosen["cost"])
    return chosen


def engine_options(arguments: Namespace) -> dict[str, Any]:
    return {"data": arguments.data, **given(arguments, PARTS), **reading_options(arguments)}


def make_engine(arguments: Namespace) -> "recoskq.Engine":
    return recoskq.Engine(**engine_options(arguments))


def add_query(parser: ArgumentParser) -> None:
    fields = " ".join(f"{name}: {each.help}" for name, each in options_in(Wish).items() if each.section != "filters")
    parser.add_argument(
        "words",
        nargs="*",
        default=[],
        metavar="KEYWORD",
        help="1 to 32 keywords, or one sentence. A keyword may have fields, as in museum:count=2,prefer=fame or "
        f"cafe:where=wheelchair=yes. {fields} where, exclude, exclude_terms: as the filters, for this keyword alone.",
    )
    add_options(parser, Position)


def query_options(arguments: Namespace) -> dict[str, Any]:
    """The keywords, the position and the options of one search."""
    words, position = arguments.words, given(arguments, POSITION)
    keywords = read_sentence(words[0]) if len(words) == 1 else read_wishes(words)
    if not isinstance(keywords, str):
        distinct_wishes(keywords)
    if not position:
        raise QueryError(
            "There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a name or an address."
        )
    return {"keywords": keywords, **position, **search_options(arguments)}


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="how many processes; default: one for each core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")


def worker_options(arguments: Namespace) -> dict[str, Any]:
    chosen = {"workers": None, "scheduler": None} | given(arguments, ("workers", "scheduler"))
    check_workers(**chosen)
    return chosen


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        required=True,
        action=Once,
        const="To search several files, first join them with: recoskq build",
        help="helsinki, a saved index or a file of places",
    )
    add_reading(parser)
    parts = parser.add_argument_group("parts, each NAME, NAME:KEY=VALUE,... or FILE.py:FUNCTION (see: recoskq plugins)")
    for kind, default in {
        "similarity": "hybrid",
        "distance": "haversine, or euclidean on planar data",
        "index": "irtree",
        "solver": "exact",
        "parser": "model",
    }.items():
        parts.add_argument(f"--{kind}", metavar="SPEC", help=f"default: {default}")


def add_search(parser: ArgumentParser, **once: Any) -> None:
    """Add the flags of a search. `once` holds further argparse settings for the flags that shape the cost."""
    add_options(parser, Options, **once)


def add_options(parser: ArgumentParser, kind: type, **once: Any) -> None:
    """A flag for each option that the class declares."""
    sections: dict[str, Any] = {}
    for name, default, value, text, metavar, section in options_in(kind).values():
        settings: dict[str, Any] = {"action": "store_true"}
        if not isinstance(value, Flag):
            choices = "|".join(value.choices) if isinstance(value, Choice) else None
            settings = {"type": value.from_text, "metavar": metavar or choices, **(once if section == "cost" else {})}
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            text += "" if default is None else f" Default: {shown}."
        if value.is_repeatable:
            settings["action"], text = "append", f"{text} May be repeated."
        if section not in sections:
            sections[section] = parser.add_argument_group(section)
        sections[section].add_argument(f"--{name.replace('_', '-')}", help=text, **settings)
