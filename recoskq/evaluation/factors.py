"""The settings that a study crosses, and the values that it gives them."""

import inspect
import numbers
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from recoskq.costs.preparing import DEFAULT_COST
from recoskq.engine import Engine
from recoskq.errors import SpecError, quoted
from recoskq.parts.registry import name_of
from recoskq.parts.specs import parse_spec

PARTS = ("similarity", "distance", "index", "solver")
OPTIONS = ("min_similarity", "cost", "weights", "scale", "semantic", "time_limit")
FACTORS = (*PARTS, *OPTIONS)

DEFAULT = "default"


class Level(NamedTuple):
    """One value of a factor, what the results call it, and the files that it reads."""

    label: str
    value: Any
    files: tuple[Path, ...] = ()


def levels_of(factor: str, given: Any, folder: Path) -> list[Level]:
    """`given` is one value, a list of them, or a table of them by name. Paths in it start from `folder`."""
    if isinstance(given, Mapping):
        levels = [_level(factor, value, folder)._replace(label=str(name)) for name, value in given.items()]
    else:
        values = several(factor, given)
        if factor == "weights" and all(isinstance(value, numbers.Real) for value in values):
            values = [values]
        levels = [_level(factor, value, folder) for value in values]
    labels = [level.label for level in levels]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise SpecError(
            f"The study has the {factor} {quoted(twice[0])} twice. Keep one, or name each: {{one = …, other = …}}."
        )
    return levels or levels_of(factor, [], folder)


def several(key: str, given: Any) -> list[Any]:
    values = list(given) if isinstance(given, list | tuple | range) else [given]
    if not values:
        raise SpecError(f"The study gives {key} no value. Give at least one, or leave it out.")
    return values


def _level(factor: str, value: Any, folder: Path) -> Level:
    if value is None or (isinstance(value, str) and value == DEFAULT):
        value = inspect.signature(Engine if factor in PARTS else Engine.search).parameters[factor].default
        # A study asks for no trips, so its default cost has a name, and shares the runs of that name.
        value = DEFAULT_COST if factor == "cost" else value
    if value is None:
        return Level(DEFAULT, None)
    if factor in PARTS:
        return _spec(value, folder) if isinstance(value, str) else Level(name_of(value), value)
    if factor == "weights" and isinstance(value, str):
        with suppress(ValueError):
            value = [float(weight) for weight in value.split(",")]
    if isinstance(value, list | tuple):
        return Level(",".join(map(_shown, value)), tuple(value))
    return Level(_shown(value), value)


def _shown(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _spec(spec: str, folder: Path) -> Level:
    """The spec, with the files that it names found from the study's folder."""
    name, options = parse_spec(spec)
    files = []
    script, _, function = name.rpartition(":")
    if script:
        files.append(path_in(folder, script))
        name = f"{files[0]}:{function}"
    for key, value in options.items():
        path = path_in(folder, value)
        # A folder that happens to be called "walk" is not what mode=walk means.
        if key == "file" or os.path.isfile(path) or (key == "model" and os.path.isdir(path)):
            files.append(path)
            options[key] = str(path)
        elif ".py:" in value:
            script, _, function = value.rpartition(":")
            files.append(path_in(folder, script))
            options[key] = f"{files[-1]}:{function}"
    written = ",".join(f"{key}={value}" for key, value in options.items())
    return Level(spec.strip(), f"{name}:{written}" if written else name, tuple(files))


def path_in(folder: Path, path: str | os.PathLike[str]) -> Path:
    return folder / os.path.expanduser(path)
