"""Learns an adaptation, and measures it by cross-validation beside the matching that needs no training."""

import os
import random
from collections.abc import Sequence

import numpy as np

from recoskq import DataError
from recoskq_hybrid.adapting.adaptation import LEAST_PROBABILITY, Adaptation, BothVectors, writable_target
from recoskq_hybrid.adapting.held_out import held_out_parts
from recoskq_hybrid.adapting.lessons import Lessons
from recoskq_hybrid.adapting.report import Flags, Report, Shares
from recoskq_hybrid.adapting.team_texts import Text, team_texts
from recoskq_hybrid.match_scores import ALIKE
from recoskq_hybrid.phrase_scores import Models, Texts
from recoskq_models.probabilities import Floats, calibrated
from recoskq_models.training.calibration import calibration, likeliest
from recoskq_taxonomies import Ontology

_FEWEST_HELD_OUT = 20


def adapt(
    ontology: Ontology, models: Models, examples: str | os.PathLike[str] | None, output: str | os.PathLike[str]
) -> Report:
    """Save what is learned from all the texts. Each held-out one is measured with what was learned without it."""
    assert models.model
    target, by_folded = writable_target(output), team_texts(ontology, examples)
    texts, classes = list(by_folded.values()), len(ontology.iris) - 1
    parts = held_out_parts(texts, random.Random(0))
    if (count := sum(bool(texts[row].concepts) for part in parts for row in part)) < _FEWEST_HELD_OUT:
        raise DataError(
            f"Only {count} texts can be held out, since each class keeps a label, and adapting needs "
            f"{_FEWEST_HELD_OUT}. Give more example phrases, or give the classes further labels."
        )
    lessons = Lessons(texts, classes, models.tourism, BothVectors(models.model))
    asked = [[*(texts[row] for row in part), *lessons.unwanted[at :: len(parts)]] for at, part in enumerate(parts)]
    before, after = [], []
    for part, questions in zip(parts, asked, strict=True):
        before.append(_by_closest_label(questions, texts, set(part), models))
        scores = lessons.head(without=part).scores(lessons.vectors(questions))
        after.append(likeliest(scores, _serving(questions, classes)))
    inputs, serves = map(np.concatenate, zip(*after, strict=True))
    given = {phrase: text.example_of for phrase, text in by_folded.items() if text.example_of is not None}
    Adaptation(models.model, lessons.head(), calibration(inputs, serves), given).save(target, ontology)

    has_class = np.array([bool(text.concepts) for questions in asked for text in questions])
    was_right, matched = map(np.concatenate, zip(*before, strict=True))
    gains = serves[has_class, 0].astype(float) - was_right[has_class]
    return Report(
        classes,
        sum(bool(text.label_of) for text in texts),
        len(given),
        count,
        Shares.of(was_right, matched, has_class),
        Shares.of(serves[:, 0], _matching(after), has_class),
        1.96 * float(gains.std(ddof=1)) / count**0.5,
    )


def _serving(questions: Sequence[Text], classes: int) -> Flags:
    serves = np.zeros((len(questions), classes + 1), bool)
    for row, text in enumerate(questions):
        serves[row, text.concepts] = True
    return serves[:, 1:]


def _by_closest_label(
    questions: Sequence[Text], texts: Sequence[Text], held_out: set[int], models: Models
) -> tuple[Flags, Flags]:
    """As `hybrid` reads them when it is not adapted: whether the closest label is right, and whether it matches."""
    labels = [text for row, text in enumerate(texts) if text.label_of and row not in held_out]
    likeness, is_right, matches = Texts([label.text for label in labels], "the ontology", models).likeness, [], []
    for question in questions:
        scores = likeness(question.text)
        is_right.append(scores.max() > 0 and not set(question.concepts).isdisjoint(labels[scores.argmax()].label_of))
        matches.append(scores.max() >= ALIKE)
    return np.array(is_right, bool), np.array(matches, bool)


def _matching(parts: Sequence[tuple[Floats, Flags]]) -> Flags:
    """Whether each text's likeliest class would match, under a calibration on the other parts."""
    matches = []
    for number, (inputs, _) in enumerate(parts):
        others = (*parts[:number], *parts[number + 1 :])
        weights = calibration(*map(np.concatenate, zip(*others, strict=True)))
        matches.append(calibrated(inputs[:, 0], weights) >= LEAST_PROBABILITY)
    return np.concatenate(matches)
