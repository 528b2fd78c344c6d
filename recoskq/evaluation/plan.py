"""Crosses a study's settings into configurations, and those into units of work."""

import functools
import itertools
import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import recoskq
from recoskq.addresses import is_address, public_name
from recoskq.errors import SpecError, quoted
from recoskq.evaluation import fingerprints
from recoskq.evaluation.factors import FACTORS, PARTS, Level, levels_of, path_in, several
from recoskq.evaluation.queries import read_queries
from recoskq.evaluation.study import Study, bundled
from recoskq.evaluation.units import Unit

MAX_CONFIGURATIONS = 10_000

# How many places of each keyword are ranked, if there is a ground truth to judge them by.
_DEPTH = 5


class Configuration(NamedTuple):
    """One value of each factor. Its `name` tells it from the others of its section.

    `unit` answers the queries, and `scaling` holds one more unit for each axis and size.
    """

    name: str
    labels: dict[str, str]
    unit: Unit
    scaling: list[Unit]


class Section(NamedTuple):
    """The configurations of one experiment that answer the same queries on the same data, and so can be paired.

    `caveats` are those that the authors of the study and of the queries declare. A configuration with a value whose
    label is `optional` may fail.
    """

    experiment: str
    data: str
    queries: str
    configurations: list[Configuration]
    best_by: str | None
    caveats: list[str]
    optional: list[str]


class Planner:
    """Loads each data set once. Equal units get equal keys, in whichever experiment they stand."""

    def __init__(self, study: Study, with_truths: bool = True) -> None:
        self._study = study
        self._plugins = tuple(path_in(study.folder, each) if _is_path(each) else each for each in study.plugins)
        recoskq.Registry(self._plugins)
        self._of_path = functools.cache(fingerprints.of_path)
        self._queries = functools.cache(functools.partial(read_queries, with_truths=with_truths))
        self._loaded: dict[str, tuple[recoskq.Places, str]] = {}
        self.versions, self.machine = fingerprints.versions(), fingerprints.machine()
        plugins = [self._of_path(each) if _is_path(each) else id(each) for each in self._plugins]
        self._common = fingerprints.of_values(self.versions, self.machine, fingerprints.of_code(), plugins)

    def sections(self) -> list[Section]:
        experiments = self._study.experiments.items()
        sections = [section for name, settings in experiments for section in self._sections(name, settings)]
        titles = [section[:3] for section in sections]
        for _, data, queries in (title for title in titles if titles.count(title) > 1):
            raise SpecError(
                f"The study has the data {quoted(data)} with the queries {quoted(queries)} twice. "
                'Keep one, or name each: data = [{source = …, name = "one"}, {source = …, name = "other"}].'
            )
        return sections

    def _sections(self, experiment: str, settings: dict[str, Any]) -> Iterator[Section]:
        folder = self._study.folder
        levels = {factor: levels_of(factor, settings.get(factor), folder) for factor in FACTORS}
        if (count := math.prod(map(len, levels.values()))) > MAX_CONFIGURATIONS:
            raise SpecError(
                f"The experiment {quoted(experiment)} has {count:,} configurations, past the limit of "
                f"{MAX_CONFIGURATIONS:,}. Vary fewer settings at once, in several [experiments.NAME] tables."
            )
        for entry in several("data", settings["data"]):
            reading = {"planar": settings.get("planar", False), "queries": settings.get("queries")}
            reading |= entry if isinstance(entry, Mapping) else {"source": entry}
            if "source" not in reading:
                raise SpecError(f'The data {quoted(entry)} has no source. Add source = "places.csv", or a data frame.')
            source, tables = reading.pop("source"), reading.pop("queries")
            shown = public_name(os.fspath(source)) if _is_path(source) else type(source).__name__
            name = str(reading.pop("name", shown))
            places, content = self._load(source, reading)
            for table in several("queries", tables):
                if not _is_path(table):
                    raise SpecError(
                        f"The data {quoted(name)} needs the path of a table of queries, not a {type(table).__name__}. "
                        'Add queries = "queries.csv".'
                    )
                own = bundled(table, ".csv", folder)
                queries = self._queries(own or path_in(folder, table), places)
                caveats = own.with_suffix(".txt").read_text("utf-8").splitlines() if own else []
                depth = settings["depth"] or (_DEPTH if any(query.truths for query in queries) else 1)
                key = fingerprints.of_values(self._common, content, queries, depth)
                blank = Unit(key, places, queries, {}, self._plugins, self._study.seed, self._study.proof_limit)
                crossed = list(self._cross(blank._replace(depth=depth), levels, settings["scaling"]))
                declared = settings["best_by"], caveats + settings["caveats"], settings["optional"]
                yield Section(experiment, name, os.fspath(table), crossed, *declared)

    def _load(self, source: Any, reading: dict[str, Any]) -> tuple[recoskq.Places, str]:
        """The places, and their fingerprint."""
        if not isinstance(reading["planar"], bool):
            raise SpecError(f"planar = {quoted(reading['planar'])} must be true or false, without quotes.")
        if _is_path(source) and not is_address(source):
            path = path_in(self._study.folder, source)
            # A bare word that is no file is a name for a reader to resolve, such as a bundled city.
            is_name = isinstance(source, str) and source == path.stem and not os.path.isfile(path)
            source = source if is_name else path
        key = repr((source if _is_path(source) else id(source), reading))
        if key not in self._loaded:
            places = recoskq.load(source, plugins=self._plugins, **reading)
            rest = self._of_path(source) if isinstance(source, Path) else places.annexes
            self._loaded[key] = places, fingerprints.of_values(places.columns, places.planar, rest)
        return self._loaded[key]

    def _cross(
        self, blank: Unit, levels: dict[str, list[Level]], scaling: dict[str, list[int]]
    ) -> Iterator[Configuration]:
        varied = [factor for factor in FACTORS if len(levels[factor]) > 1]
        for values in itertools.product(*levels.values()):
            chosen = dict(zip(levels, values, strict=True))
            # Nothing can tell whether a Python object would still answer as it did in an earlier run.
            objects = {part: id(value) for part in PARTS if not isinstance(value := chosen[part].value, str | None)}
            settings = {factor: level.value for factor, level in chosen.items()}
            files = [self._of_path(file) for level in values for file in level.files]
            unit = blank._replace(
                key=fingerprints.of_values(blank.key, repr(settings | objects), files, blank.seed, blank.proof_limit),
                settings=settings,
                resumable=not objects and all(map(_is_path, self._plugins)),
            )
            labels = {factor: level.label for factor, level in chosen.items()}
            names = [labels[factor] if factor in _PLAIN else f"{factor}={labels[factor]}" for factor in varied]
            sizes = [(axis, size) for axis, sizes in scaling.items() for size in sizes]
            scaled = [unit._replace(key=f"{unit.key}-{axis}-{size}", axis=axis, size=size) for axis, size in sizes]
            yield Configuration(" · ".join(names) or labels["similarity"], labels, unit, scaled)


# The values of these need no key to be understood.
_PLAIN = (*PARTS, "cost")


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
