"""An answer as text for a terminal."""

from collections.abc import Collection, Sequence

from wcwidth import wcswidth

from recoskq.answer import Answer, Match, Unmatched
from recoskq.text import printable

_REASONS = {
    "unknown": "word not recognised",
    "absent": "nothing in the data matches it well enough",
    "filtered": "the filters leave out every match",
    "unreachable": "no match can be reached",
}
_WIDEST_CELL = 40


def render(answer: Answer) -> str:
    lines = _group(answer) if answer.matches else ["No group of places was found."]
    lines += [_unmatched(unmatched) for unmatched in answer.unmatched]
    lines += [f"Warning: {warning}" for warning in answer.warnings]
    for number, alternative in enumerate(answer.alternatives, 1):
        lines += ["", f"Alternative {number}", *_group(alternative)]
    if answer.credit:
        lines.append(f"Data: {answer.credit}")
    return "\n".join(map(printable, lines))


def _group(answer: Answer) -> list[str]:
    assert answer.parts is not None
    metres = answer.matches[0].place.lat is not None
    rows = [
        (
            match.keyword,
            match.place.name or f"unnamed, {match.place.id}",
            _length(match.distance, metres),
            _why(match),
        )
        for match in answer.matches
    ]
    reach, spread, semantic = answer.parts
    parts = f"reach {_length(reach, metres)}, spread {_length(spread, metres)}, semantic {semantic:.2f}"
    summary = f"{answer.status.capitalize()}: cost {answer.cost:.4g} ({parts})"
    if answer.status == "approximate":
        summary += f"; no group costs less than {answer.lower_bound:.4g}"
    return [*_aligned([("Keyword", "Place", "Distance", "Matched by"), *rows], right={2}), "", summary]


def _why(match: Match) -> str:
    return match.term if match.how == "label" else f"{match.term} ({match.how}, {match.similarity:.2f})"


def _unmatched(unmatched: Unmatched) -> str:
    advice = f" Try: {', '.join(unmatched.suggestions)}." if unmatched.suggestions else ""
    return f'Unmatched: "{unmatched.keyword}" ({_REASONS[unmatched.reason]}).{advice}'


def _length(distance: float, metres: bool) -> str:
    if not metres:
        return f"{distance:.6g}"
    return f"{distance:.0f} m" if distance < 9_999.5 else f"{distance / 1000:,.1f} km"


def _aligned(rows: Sequence[Sequence[str]], right: Collection[int]) -> list[str]:
    """The rows as columns, by the width that a terminal gives each character. The last is never cut."""
    cells = [[_cut(printable(cell)) for cell in row[:-1]] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    lines = []
    for leading, row in zip(cells, rows, strict=True):
        padded = []
        for column, cell in enumerate(leading):
            space = " " * (widths[column] - wcswidth(cell))
            padded.append(space + cell if column in right else cell + space)
        lines.append("  ".join([*padded, row[-1]]))
    return lines


def _cut(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…"
