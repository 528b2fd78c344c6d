"""Reads a study, from a TOML file or a dictionary, and checks its keys."""

import os
import tomllib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from recoskq.errors import DataError, SpecError, listed, quoted
from recoskq.evaluation.best import CRITERIA
from recoskq.evaluation.factors import FACTORS, several
from recoskq.limits import MAX_KEYWORDS, MAX_TOP

BUNDLED = Path(__file__).with_name("studies")

# The most that each axis of scaling takes.
_AXES = {"keywords": MAX_KEYWORDS, "places": 2**31, "users": 256}
_SHARED = ("data", "queries", "planar", *FACTORS, "scaling", "depth", "best_by", "caveats", "optional")
_KEYS = ("title", "seed", "plugins", "proof_limit", "experiments", *_SHARED)


class Study(NamedTuple):
    """A checked study. `experiments` holds each one's own and inherited settings. Paths start from `folder`."""

    name: str
    title: str
    folder: Path
    seed: int
    plugins: list[Any]
    proof_limit: float
    experiments: dict[str, dict[str, Any]]


def read_study(source: object, overrides: Mapping[str, Any], only: Sequence[str] = ()) -> Study:
    """Read and check a study. An override replaces its key in every experiment."""
    if isinstance(source, str | os.PathLike):
        file = bundled(source, ".toml") or Path(source).expanduser()
        name, folder, written = file.stem, file.absolute().parent, _read_toml(file)
    elif source is None or isinstance(source, Mapping):
        name, folder, written = "study", Path.cwd(), dict(source or {})
    else:
        raise SpecError(f"{quoted(source)} is not a study. Give a TOML file's path, 'helsinki' or a dictionary.")
    top = _table("The study", {**written, **overrides}, _KEYS)
    tables = _table("The study's experiments", top.get("experiments", {}), None) or {name: {}}
    if unknown := [wanted for wanted in only if wanted not in tables]:
        raise SpecError(f"The study has no experiment {quoted(unknown[0])}. Choose from: {listed(tables)}.")
    experiments = {}
    for title in only or tables:
        own = _table(f"The experiment {quoted(title)}", tables[title], _SHARED)
        experiments[title] = settings = {**top, **own, **overrides}
        settings["scaling"] = _scaling(settings.get("scaling", {}))
        if settings.setdefault("depth", None) is not None:
            whole("depth", settings["depth"], 1, MAX_TOP)
        settings |= {key: _texts(key, settings.get(key, [])) for key in ("caveats", "optional")}
        if settings.setdefault("best_by", None) not in (None, *CRITERIA):
            raise SpecError(
                f"best_by = {quoted(settings['best_by'])} must be one of: {listed(CRITERIA, len(CRITERIA))}."
            )
        if settings.get("data") is None:
            raise SpecError('The study names no data. Add data = "helsinki", or the path of a file of places.')
    plugins, limit = top.get("plugins", []), top.get("proof_limit", 10)
    if isinstance(limit, bool) or not isinstance(limit, int | float) or not limit >= 0:
        raise SpecError(f"proof_limit = {quoted(limit)} must be a number of seconds, 0 or more.")
    return Study(
        name,
        str(top.get("title", name)),
        folder,
        whole("seed", top.get("seed", 0), 0, 2**63 - 1),
        list(plugins) if isinstance(plugins, list | tuple) else [plugins],
        float(limit),
        experiments,
    )


def bundled(name: object, suffix: str, folder: Path = Path()) -> Path | None:
    """The bundled file of this name, unless the user has a file that is called so."""
    files = {file.stem: file for file in BUNDLED.glob(f"*{suffix}")}
    return files.get(name.lower()) if isinstance(name, str) and not os.path.isfile(folder / name) else None


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise DataError(
            f"Cannot read the study {quoted(str(file))}: {error.strerror}. "
            "Give a TOML file's path, or 'helsinki' for the bundled study."
        ) from None
    except ValueError as error:
        raise DataError(f"The study {quoted(str(file))} is not TOML in UTF-8: {error}. Correct it.") from None


def _table(title: str, table: object, keys: Collection[str] | None) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise SpecError(f"{title} must be a table such as [experiments.NAME] or [scaling], not {quoted(table)}.")
    for key in table:
        if keys is not None and key not in keys:
            raise SpecError(f"{title} has the unknown key {quoted(key)}. The keys are: {listed(keys, len(keys))}.")
    return dict(table)


def _texts(key: str, given: object) -> list[str]:
    texts: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise SpecError(f"{key} = {quoted(given)} must be a text in quotes, or a list of them.")
    return texts


def _scaling(table: object) -> dict[str, list[int]]:
    return {
        axis: sorted({whole(f"scaling.{axis}", size, 1, _AXES[axis]) for size in several(f"scaling.{axis}", sizes)})
        for axis, sizes in _table("The study's scaling", table, _AXES).items()
    }


def whole(key: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise SpecError(f"{key} = {quoted(value)} must be a whole number from {least} to {most:,}.")
    return value
