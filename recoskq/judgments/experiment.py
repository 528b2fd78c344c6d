"""Finds the one experiment of a study whose configurations people are to compare."""

import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from recoskq.data.places import Places
from recoskq.errors import SpecError, listed, quoted
from recoskq.evaluation.plan import Configuration, Planner
from recoskq.evaluation.queries import Query
from recoskq.evaluation.study import read_study

MAX_CONFIGURATIONS, MAX_ANSWERS = 32, 100_000

StudySource = str | os.PathLike[str] | Mapping[str, Any]


class Experiment(NamedTuple):
    """Configurations that answer the same queries on the same places. `title`, `seed` and `folder` are the study's."""

    title: str
    name: str
    data: str
    seed: int
    folder: Path
    configurations: list[Configuration]
    places: Places
    queries: list[Query]

    @property
    def settings(self) -> dict[str, dict[str, str]]:
        """Each configuration's settings, without the study's folder, so that it may move."""
        return {
            each.name: {
                factor: self._written(value, each.labels[factor]) for factor, value in each.unit.settings.items()
            }
            for each in self.configurations
        }

    def _written(self, value: object, label: str) -> str:
        if isinstance(value, tuple):
            return ",".join(self._written(each, label) for each in value)
        if isinstance(value, numbers.Real):
            return f"{float(value):.12g}"
        return value.replace(f"{self.folder}{os.sep}", "") if isinstance(value, str) else label

    @property
    def questions(self) -> dict[str, dict[str, Any]]:
        """What participants are told of each query."""
        axes = ("x", "y") if self.places.planar else ("lat", "lon")
        return {
            query.id: {"wishes": query.keywords, "position": [query.position[axis] for axis in axes]}
            for query in self.queries
        }


def read_experiment(source: StudySource, only: str | None = None) -> Experiment:
    study = read_study(source, {}, [only] if only else [])
    if len(study.experiments) > 1:
        raise SpecError(
            f"People compare one experiment at a time. Choose one with --only: {listed(study.experiments, 40)}."
        )
    section, *others = Planner(study, with_truths=False).sections()
    name, configurations = section.experiment, section.configurations
    if others:
        raise SpecError(
            f"The experiment {quoted(name)} has several data sets or tables of queries, and people judge one at a "
            "time. Give each an [experiments.NAME] table of its own."
        )
    if not 2 <= len(configurations) <= MAX_CONFIGURATIONS:
        raise SpecError(
            f"People can compare 2 to {MAX_CONFIGURATIONS} configurations, and the experiment {quoted(name)} has "
            f'{len(configurations):,}. Vary one or two settings, such as: cost = ["type1", "type3"]'
        )
    unit = configurations[0].unit
    if len(configurations) * len(unit.queries) > MAX_ANSWERS:
        raise SpecError(
            f"{len(configurations)} configurations on {len(unit.queries):,} queries are past the limit of "
            f"{MAX_ANSWERS:,} answers, and far more than people can judge. Keep a sample of the queries."
        )
    return Experiment(
        study.title, name, section.data, study.seed, study.folder, configurations, unit.places, unit.queries
    )
