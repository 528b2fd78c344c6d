"""Hands participants their pairs. People and simulated participants go through the same steps."""

import logging
import os
from typing import Any

from recoskq.errors import DataError, SpecError, quoted
from recoskq.evaluation.study import whole
from recoskq.judgments.experiment import Experiment
from recoskq.judgments.preparing import prepare
from recoskq.judgments.store import Store, Trial
from recoskq.judgments.targeting import Targeting

EACH, AIMS = 20, ("preferences", "weights")


class Sittings:
    """Each participant judges up to `each` pairs. With the aim `weights`, every second one is targeted."""

    def __init__(self, store: Store, each: int = EACH, aim: str = AIMS[0]) -> None:
        check_sittings(each, aim)
        self.store, self.each = store, min(each, len(store.comparison.pairs))
        self._targeting = Targeting(store.comparison) if aim == "weights" else None

    def trial(self, token: str) -> tuple[int, Trial | None]:
        """How many pairs the token's holder has judged, and their next if there is one."""
        return self.store.trial(token, self.each, self._targeting.targets if self._targeting else None)


def check_sittings(each: int, aim: str) -> None:
    whole("each", each, 1, 1000)
    if aim not in AIMS:
        raise SpecError(f"aim = {quoted(aim)} must be {' or '.join(AIMS)}.")


def open_store(path: str | os.PathLike[str], experiment: Experiment) -> Store:
    """The experiment's file, made if it is new.

    An earlier one keeps its answers, so that all participants judge the same ones even if the code has changed.
    """
    store = Store(path, create=True)
    try:
        if store.is_empty:
            store.begin(prepare(experiment))
            return store
        about, queries, _, _ = store.comparison
        facts: dict[str, tuple[Any, Any]] = {
            "configurations": (about["settings"], experiment.settings),
            "queries": (queries, experiment.questions),
            "data": (about["data"], experiment.data),
        }
        for name in (name for name, (kept, wanted) in facts.items() if kept != wanted):
            raise DataError(
                f"{quoted(os.fspath(path))} holds judgments of other {name} than the study now has. "
                "Undo that change to go on, or begin anew with another file in --judgments."
            )
        count = len(store.judgments()[0])
        logging.getLogger("recoskq").info(
            "Resuming after %d choices, with the answers of %s.", count, about["prepared"]
        )
    except BaseException:
        store.close()
        raise
    return store
