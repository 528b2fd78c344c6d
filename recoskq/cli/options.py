"""From flags to the arguments of `Engine` and its `search`."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import recoskq
from recoskq.cli.arguments import ENGINE_OPTIONS, SEARCH_OPTIONS
from recoskq.options import check_options


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}


def search_options(arguments: Namespace) -> dict[str, Any]:
    """The options given, checked before the data loads so that a mistake costs no wait."""
    chosen = given(arguments, SEARCH_OPTIONS)
    options = {**(recoskq.Engine.search.__kwdefaults__ or {}), **chosen}
    check_options(False, **{name: options[name] for name in SEARCH_OPTIONS if name != "allow_far"})
    return chosen


def make_engine(arguments: Namespace) -> "recoskq.Engine":
    return recoskq.Engine(arguments.data, **given(arguments, ENGINE_OPTIONS))
