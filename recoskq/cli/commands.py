"""What each command does. Each returns its exit status."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import recoskq
from recoskq.cli import BAD_INPUT
from recoskq.cli.arguments import ENGINE_OPTIONS, POSITION_OPTIONS, SEARCH_OPTIONS
from recoskq.errors import DataError, QueryError
from recoskq.keywords import distinct_keywords
from recoskq.options import check_options
from recoskq.registry import HOOKS, Registry
from recoskq.table import Table
from recoskq.text import printable

NO_MATCH = 1


def search(arguments: Namespace) -> int:
    keywords, position = arguments.keywords, _given(arguments, POSITION_OPTIONS)
    if len(keywords) != 1:
        distinct_keywords(keywords)
    if not position:
        raise QueryError("There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a place's name.")
    options = _search_options(arguments)
    answer = _engine(arguments).search(keywords[0] if len(keywords) == 1 else keywords, **position, **options)
    print(json.dumps(answer.to_dict(), indent=2) if arguments.format == "json" else answer)
    return 0 if answer.matches else NO_MATCH


def batch(arguments: Namespace) -> int:
    options, table = _search_options(arguments), Table(arguments.queries, "planar" in arguments)
    engine = _engine(arguments)
    # On data declared planar, a latitude is y.
    axes = ("lat", "lon") if not engine.places.planar else ("x", "y") if table.planar else ("y", "x")
    rows = answered = failed = 0
    for row in table:
        rows += 1
        try:
            position: dict[str, Any] = dict(zip(axes, table.position(row), strict=True))
            result = engine.search(row.keywords, **position, **options).to_dict()
            answered += bool(result["matches"])
        except (DataError, QueryError) as error:
            failed += 1
            message = str(error if isinstance(error, DataError) else table.error(row.line, str(error).rstrip(".")))
            print("recoskq:", printable(message), file=sys.stderr)
            result = {"status": "error", "error": message}
        print(json.dumps({"id": row.id, **result}))
    if not rows:
        raise DataError(f"{table.shown} has no queries. Add a row for each below the header.")
    return BAD_INPUT if failed else 0 if answered else NO_MATCH


def plugins(arguments: Namespace) -> int:
    registry, lines = Registry(), []
    for kind in HOOKS:
        lines.append(f"--{kind}")
        for entry in (entry for entry in registry.registrations if entry.kind == kind):
            options = [
                f"{name} (required)"
                if option.default is option.empty
                else f"{name}={option.default}".removesuffix("None")
                for name, option in entry.options.items()
            ]
            obstacle = registry.obstacle(entry)
            details = (
                entry.summary,
                options and f"Options: {', '.join(options)}",
                obstacle and f"Cannot load: {obstacle}",
            )
            lines += [
                f"  {entry.name:<13} {entry.package}",
                *(f"{'':<16}{detail}" for detail in details if detail),
            ]
        lines.append("")
    lines += [f"The plugin {plugin} failed to load: {why}" for plugin, why in registry.failures.items()]
    print("\n".join(map(printable, lines)).rstrip())
    return 0


def _given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}


def _search_options(arguments: Namespace) -> dict[str, Any]:
    """The options given, checked before the data loads so that a mistake costs no wait."""
    given = _given(arguments, SEARCH_OPTIONS)
    options = {**(recoskq.Engine.search.__kwdefaults__ or {}), **given}
    check_options(False, **{name: options[name] for name in SEARCH_OPTIONS if name != "allow_far"})
    return given


def _engine(arguments: Namespace) -> "recoskq.Engine":
    return recoskq.Engine(arguments.data, **_given(arguments, ENGINE_OPTIONS))
