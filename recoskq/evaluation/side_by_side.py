"""One query's answers under several backends."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from recoskq.answer import Answer
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import QueryError, RecoskqError
from recoskq.exports.render import aligned, length_text, matched_by, title
from recoskq.text import printable


def answer_each(
    places: Places,
    choices: Mapping[str, Sequence[str]],
    plugins: Sequence[object],
    keywords: str | list[str],
    options: Mapping[str, Any],
) -> tuple[dict[str, Answer], dict[str, str]]:
    """The answer under each combination of the parts and costs chosen, and the error of each that failed."""
    varied = [kind for kind, specs in choices.items() if len(specs) > 1] or list(choices)
    answers, errors = {}, {}
    for specs in itertools.product(*choices.values()):
        parts: dict[str, Any] = dict(zip(choices, specs, strict=True))
        name = " · ".join(parts[kind] for kind in varied)
        cost = {"cost": parts.pop("cost")} if "cost" in parts else {}
        try:
            answers[name] = Engine(places, plugins=plugins, **parts).search(keywords, **options, **cost)
        except RecoskqError as error:
            errors[name] = str(error)
    if not answers:
        raise QueryError("\n".join(dict.fromkeys(errors.values())))
    return answers, errors


def as_text(answers: Mapping[str, Answer]) -> str:
    """Each keyword's place under each backend, then each backend's group."""
    lines = [*aligned([("Keyword", "Backend", "Place", "Distance", "Matched by"), *_keywords(answers)], right={3}), ""]
    header = ("Backend", "Matched", "Cost", "Reach", "Spread", "Semantic", "Route", "Status")
    lines += aligned([header, *itertools.starmap(_group, answers.items())], right=range(1, 7))
    if len({frozenset(match.keyword for match in answer.matches) for answer in answers.values()}) > 1:
        lines += ["", "An unmatched keyword is free, so costs compare only where the same keywords are matched."]
    for warning in dict.fromkeys(warning for answer in answers.values() for warning in answer.warnings):
        lines.append(f"Warning ({', '.join(name for name in answers if warning in answers[name].warnings)}): {warning}")
    lines += {f"Data: {answer.credit}" for answer in answers.values() if answer.credit}
    return "\n".join(printable(line.rstrip()) for line in lines)


def _keywords(answers: Mapping[str, Answer]) -> Iterator[tuple[str, ...]]:
    rows: dict[str, list[tuple[str, ...]]] = {}
    for name, answer in answers.items():
        for match in answer.matches:
            cells = title(match.place), length_text(match.distance, not answer.planar), matched_by(match)
            rows.setdefault(match.keyword, []).append((name, *cells))
        for unmatched in answer.unmatched:
            rows.setdefault(unmatched.keyword, []).append((name, "–", "", f"unmatched: {unmatched.reason}"))
    return ((keyword if row is own[0] else "", *row) for keyword, own in rows.items() for row in own)


def _group(name: str, answer: Answer) -> tuple[str, ...]:
    matched = f"{len(answer.matches)} of {len(answer.matches) + len(answer.unmatched)}"
    if answer.parts is None or answer.route is None:
        return name, matched, *"–" * 5, answer.status
    reach, spread, route = (length_text(each, not answer.planar) for each in (*answer.parts[:2], answer.route.length))
    return name, matched, f"{answer.cost:.4g}", reach, spread, f"{answer.parts.semantic:.2f}", route, answer.status
