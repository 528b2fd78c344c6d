"""Answers the queries under every configuration, and pairs the answers that differ."""

import itertools
import logging
import random
import secrets
from collections import defaultdict
from datetime import UTC, datetime

from recoskq import __version__
from recoskq.errors import DataError, RecoskqError, SpecError, quoted
from recoskq.evaluation.plan import Configuration
from recoskq.judgments.engines import Engines
from recoskq.judgments.experiment import Experiment
from recoskq.judgments.records import Comparison, Group
from recoskq.judgments.yardstick import Yardstick
from recoskq.progress import progress_bar

# A random sample of this many is kept, which is more than any study's participants can judge.
_MOST_PAIRS = 50_000

# For each query, the configurations by their answer: a place's id, or None, for each wish.
_Answers = dict[str, dict[tuple[str | None, ...], list[str]]]


def prepare(experiment: Experiment) -> Comparison:
    engines = Engines(experiment.configurations[0].unit)
    yardstick = Yardstick(experiment, engines)
    answers: _Answers = defaultdict(lambda: defaultdict(list))
    for configuration in progress_bar("Answering", iterable=experiment.configurations, delay=1, unit_scale=False):
        try:
            _answer(configuration, engines, answers, yardstick)
        except RecoskqError as error:
            raise SpecError(f"The configuration {quoted(configuration.name)} failed. {error}") from error
    groups: list[Group] = []
    pairs: list[tuple[int, int]] = []
    for query in progress_bar("Measuring", iterable=experiment.queries, delay=1, unit_scale=False):
        first = len(groups)
        groups += yardstick.groups(query, answers[query.id])
        pairs += itertools.combinations(range(first, len(groups)), 2)
    if lost := sum(map(len, answers.values())) - len(groups):
        logging.getLogger("recoskq").warning(
            "%d answers are left out, since no way leads to one of their places.", lost
        )
    if not pairs:
        raise DataError(
            f"All configurations of {quoted(experiment.name)} give the same places for every query, so there is "
            "nothing to choose between. Vary the similarity, the cost or the weights."
        )
    # The order within a pair is random too, since the measure of agreement must not depend on it.
    chance = random.Random(experiment.seed)
    pairs = [(a, b) if chance.random() < 0.5 else (b, a) for a, b in chance.sample(pairs, min(len(pairs), _MOST_PAIRS))]
    about = {
        # A browser keeps its token under this, and so has a new one for each study at an address.
        "key": secrets.token_hex(8),
        "title": experiment.title,
        "experiment": experiment.name,
        "data": experiment.data,
        "seed": experiment.seed,
        "settings": experiment.settings,
        "yardstick": yardstick.about,
        "planar": experiment.places.planar,
        "credit": experiment.places.credit,
        "place_count": len(experiment.places),
        "prepared": datetime.now(UTC).date().isoformat(),
        "version": __version__,
    }
    return Comparison(about, experiment.questions, groups, pairs)


def _answer(configuration: Configuration, engines: Engines, answers: _Answers, yardstick: Yardstick) -> None:
    unit, scores = configuration.unit, dict[tuple[str, str], float]()
    for query in unit.queries:
        matches = engines.search(unit.settings, query).matches
        ids = {match.keyword: match.place.id for match in matches}
        answers[query.id][tuple(map(ids.get, query.keywords))].append(configuration.name)
        scores |= {(match.keyword, match.place.id): match.similarity for match in matches}
    yardstick.learn(unit.settings, scores)
