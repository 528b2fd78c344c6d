"""Runs a study."""

import logging
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from recoskq.evaluation.files import possible_files, write_files
from recoskq.evaluation.output_folder import Folder
from recoskq.evaluation.plan import Planner
from recoskq.evaluation.results import Results
from recoskq.evaluation.statistics import CONFIDENCE, RESAMPLES
from recoskq.evaluation.study import read_study
from recoskq.evaluation.units import Outcome, Unit, run_unit
from recoskq.parallel import check_workers, spread
from recoskq.progress import progress_bar

_log = logging.getLogger("recoskq")


def evaluate(
    study: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    /,
    *,
    output: str | os.PathLike[str] | None = None,
    only: str | Sequence[str] = (),
    fresh: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Results:
    """Run a study: a TOML file's path, `"helsinki"` or a dictionary. `settings` add keys to it, or replace them.

    With `output`, the report, tables and figures go to that folder, and a run takes up where the last one stopped,
    unless `fresh`. `only` names the experiments to run. The work is spread over `workers` processes, by default one for
    each core, or over the Dask cluster at `scheduler`. A configuration that fails is in `failures`.
    """
    check_workers(workers, scheduler)
    read = read_study(study, settings, [only] if isinstance(only, str) else only)
    planner = Planner(read)
    sections = planner.sections()
    configurations = [configuration for section in sections for configuration in section.configurations]
    units = {unit.key: unit for each in configurations for unit in (each.unit, *each.scaling)}
    folder = None if output is None else Folder(output, possible_files(sections))
    if folder and fresh:
        folder.forget(units)
    outcomes = folder.recall(key for key, unit in units.items() if unit.resumable) if folder else {}
    if resumed := len(outcomes):
        _log.info("Resuming: %d of %d runs are done already.", resumed, len(units))
    with progress_bar("Evaluating", total=len(units), initial=resumed, unit="run", unit_scale=False) as bar:
        for outcome in _outcomes([unit for key, unit in units.items() if key not in outcomes], workers, scheduler):
            outcomes[outcome.key] = outcome
            if folder and units[outcome.key].resumable and not outcome.error:
                folder.record(outcome)
            bar.update()
            # A log file gets no bar, so it gets a line for each tenth.
            if bar.disable and len(outcomes) % math.ceil(len(units) / 10) == 0:
                _log.info("%d of %d runs are done.", len(outcomes), len(units))
    record = {
        "title": read.title,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seed": read.seed,
        "resamples": RESAMPLES,
        "confidence": CONFIDENCE,
        "proof_limit": read.proof_limit,
        "runs": len(units),
        "resumed": resumed,
        "machine": planner.machine,
        "versions": planner.versions,
    }
    results = Results(sections, outcomes, record)
    if folder:
        write_files(results, sections, outcomes, folder)
    return results


def _outcomes(units: list[Unit], workers: int | None, scheduler: str | None) -> Iterator[Outcome]:
    yield from spread(run_unit, [unit for unit in units if not unit.axis], workers, scheduler)
    # The scaling units measure only time, so they run one by one with no other work on this machine.
    yield from map(run_unit, [unit for unit in units if unit.axis])
