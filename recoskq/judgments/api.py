"""What `recoskq judge` does, as functions."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from recoskq.errors import SpecError, listed, quoted
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.experiment import StudySource, read_experiment
from recoskq.judgments.files import write_report
from recoskq.judgments.preparing import prepare
from recoskq.judgments.simulation import Crowd
from recoskq.judgments.sittings import AIMS, EACH, Sittings, check_sittings, open_store
from recoskq.judgments.store import Store
from recoskq.web.settings import require_server

FilePath = str | os.PathLike[str]


def serve(
    study: StudySource,
    judgments: FilePath,
    *,
    only: str | None = None,
    each: int = EACH,
    aim: str = AIMS[0],
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_host: Sequence[str] = (),
) -> None:
    """Serve a study's blind comparison until interrupted. The file `judgments` is made, or taken up again."""
    require_server()
    from recoskq.judgments.app import app_of
    from recoskq.web.server import serve_application
    from recoskq.web.settings import Settings

    check_sittings(each, aim)
    names = [allow_host] if isinstance(allow_host, str) else allow_host
    settings, experiment = Settings(allow_host=[host, *names], tiles=None), read_experiment(study, only)
    with ExitStack() as cleanup:

        def make() -> Any:
            store = cleanup.enter_context(open_store(judgments, experiment))
            return app_of(Sittings(store, each, aim), experiment.places, settings)

        serve_application(make, host, port)


def analyse(judgments: FilePath, *, output: FilePath | None = None) -> Analysis:
    """What the judgments in a file show, even while a server adds to them. The report goes to the folder `output`."""
    with Store(judgments) as store:
        return _reported(Analysis(store.comparison, *store.judgments()), output)


def simulate(
    study: StudySource,
    weights: Sequence[float],
    *,
    only: str | None = None,
    output: FilePath | None = None,
    **crowd: Any,
) -> Analysis:
    """The same for simulated participants who choose by these weights.

    `crowd` may hold `participants`, `each`, `noise`, `diversity`, `aim` and `seed`.
    """
    for name in crowd.keys() - Crowd._fields:
        raise SpecError(f"There is no option {quoted(name)}. Choose from: {listed(Crowd._fields[1:])}.")
    return _reported(Crowd(weights, **crowd).checked().judge(prepare(read_experiment(study, only))), output)


def _reported(analysis: Analysis, output: FilePath | None) -> Analysis:
    if output is not None:
        write_report(analysis, output)
    return analysis
