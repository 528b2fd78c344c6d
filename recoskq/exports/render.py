"""An answer as text for a terminal."""

import dataclasses
import math
from collections.abc import Collection, Sequence

from recoskq.data.places import Place
from recoskq.exports.timetable import HEADINGS, HOME, clock_text, end_title, minutes_text, times_of
from recoskq.exports.understood import understood
from recoskq.results import Match, Result, Unmatched, Visit
from recoskq.routes.route import Route, StopTimes
from recoskq.text import printable

_REASONS = {
    "unknown": "word not recognised",
    "absent": "nothing in the data matches it well enough",
    "filtered": "the filters leave out every match",
    "unreachable": "no match can be reached",
    "too_few": "too few different places match it, so {missing} missing",
    "no_time": "there is no time for it",
}
_NO_GROUP = "No group of places was found."
_WIDEST_CELL = 40


def render(answer: Result) -> str:
    lines = [*(_group(answer) if answer.matches else [_NO_GROUP]), *_caveats(answer)]
    if reading := understood(answer.query):
        lines[:0] = [f"Understood: {reading}", ""]
    for number, alternative in enumerate(answer.alternatives, 1):
        lines += ["", f"Alternative {number}", *_group(alternative)]
    if answer.credit:
        lines.append(f"Data: {answer.credit}")
    return "\n".join(map(printable, lines))


def remarks(answer: Result) -> list[str]:
    """What the user must know that a list of stops does not show."""
    lines = [_NO_GROUP] if not answer.matches else [_summary(answer)] if answer.status != "optimal" else []
    if answer.route and answer.route.length == math.inf:
        lines.append(route_line(answer.route, not answer.planar))
    lines += [f"Not served: {person.name}" for person in answer.people if not person.served]
    return [printable(line) for line in lines + _caveats(answer)]


def title(place: Place) -> str:
    return place.name or f"unnamed, {place.id}"


def _caveats(answer: Result) -> list[str]:
    return [*map(_unmatched, answer.unmatched), *(f"Warning: {warning}" for warning in answer.warnings)]


def _group(answer: Result) -> list[str]:
    assert answer.route is not None
    metres = not answer.planar
    lines = [*(_timetable(answer, answer.route) if answer.route.timetable else _matches(answer)), ""]
    if answer.people:
        people = [_person(person, metres) for person in answer.people]
        lines += [*aligned([("Person", "Distance", "Matches"), *people], right={1}), ""]
    return [*lines, route_line(answer.route, metres), _summary(answer)]


def _matches(answer: Result) -> list[str]:
    rows = [
        (match.keyword, title(match.place), length_text(match.distance, not answer.planar), matched_by(match))
        for match in answer.matches
    ]
    return aligned([("Keyword", "Place", "Distance", "Matched by"), *rows], right={2})


def _timetable(answer: Result, route: Route) -> list[str]:
    """A trip's stops in order, each with the leg that leads to it. Columns that would be empty are left out."""
    rows, metres = [(*HEADINGS, "Keyword", "Place", "Leg", "Matched by")], not answer.planar
    for entry, leg in zip(route.timetable or (), route.arrivals, strict=True):
        # The column of closing times tells of unknown hours.
        matches = [dataclasses.replace(match, hours=None) for match in matches_at(answer, entry.place, entry)]
        way, why = length_text(leg.length, metres) if leg else "", "; ".join(dict.fromkeys(map(matched_by, matches)))
        rows.append((*times_of(route, entry), "; ".join(entry.keywords), title(entry.place), way, why))
    if ending := _ending(route):
        way = length_text(max(leg.length for leg in route.ways_home or route.legs[-1:]), metres)
        rows.append((clock_text(route, route.finish), "", "", "", "(end)", ending, way, ""))
    kept = [column for column in zip(*rows, strict=True) if any(column[1:]) or column[0] not in HEADINGS]
    right = {number for number, column in enumerate(kept) if column[0] in ("Wait", "Leg")}
    return [line.rstrip() for line in aligned(list(zip(*kept, strict=True)), right)]


def _ending(route: Route) -> str | None:
    return end_title(route.end) if route.end else HOME if route.ways_home else None


def matches_at(answer: Result, place: Place, times: StopTimes | None) -> list[Match]:
    """What a stop is visited for. A trip may come to one place twice, for different wishes."""
    here = [match for match in answer.matches if match.place.id == place.id]
    return here if times is None else [next(m for m in here if m.keyword == keyword) for keyword in times.keywords]


def _person(person: Visit, metres: bool) -> tuple[str, str, str]:
    found = [f"{match.keyword}: {_short_title(match.place)}" for match in person.matches]
    missed = [f"{unmatched.keyword}: {unmatched.reason}" for unmatched in person.unmatched]
    distance = "" if person.distance is None else length_text(person.distance, metres)
    return person.name, distance, "; ".join([*(found if person.served else ["not served"]), *missed])


def route_line(route: Route, metres: bool) -> str:
    order = " > ".join([*map(_short_title, route.stops), *([_cut(ending)] if (ending := _ending(route)) else [])])
    if gaps := [_short_title(leg.end) for leg in route.legs if leg.end and leg.length == math.inf]:
        return f"Route: {order} (no way on to {' or '.join(gaps)})"
    time = "" if route.seconds is None else f", {minutes_text(math.ceil(route.seconds / 60 - 1e-9))}"
    doubt = "" if route.status == "optimal" else ", perhaps not the shortest"
    when = f"; {route.depart:%a %d %b %H:%M} to {clock_text(route, route.finish)}" if route.depart else ""
    return f"Route: {order} ({length_text(route.length, metres)}{time}{doubt}{when})"


def _summary(answer: Result) -> str:
    assert answer.parts is not None
    metres, (reach, spread, semantic) = not answer.planar, answer.parts
    parts = f"reach {length_text(reach, metres)}, spread {length_text(spread, metres)}, semantic {semantic:.2f}"
    if answer.route and answer.route.timetable:
        parts = f"length {length_text(reach, metres)}, semantic {semantic:.2f}"
    summary = f"{answer.status.capitalize()}: cost {answer.cost:.4g} ({parts})"
    if answer.status == "approximate" and answer.lower_bound is not None:
        summary += f"; no group costs less than {answer.lower_bound:.4g}"
    return summary


def _short_title(place: Place) -> str:
    return _cut(printable(title(place)))


def matched_by(match: Match) -> str:
    why = match.term if match.how == "label" else f"{match.term} ({match.how}, {match.similarity:.2f})"
    why += "" if match.merit is None else f"; merit {match.merit:.2f}"
    why += "; hours unknown" if match.hours == "unknown" else ""
    why += f"; not confirmed: {', '.join(match.unconfirmed)}" if match.unconfirmed else ""
    return f'{why}; "{match.quote}"' if match.quote else why


def unmatched_text(answer: Result) -> str:
    return " ".join(map(_unmatched, answer.unmatched))


def _unmatched(unmatched: Unmatched) -> str:
    advice = f" Try: {', '.join(unmatched.suggestions)}." if unmatched.suggestions else ""
    return f'Unmatched: "{unmatched.keyword}" ({why_unmatched(unmatched)}).{advice}'


def why_unmatched(unmatched: Unmatched) -> str:
    if unmatched.detail:
        return unmatched.detail + (f"; {unmatched.missing} are missing" if unmatched.missing > 1 else "")
    return _REASONS[unmatched.reason].format(missing=f"{unmatched.missing} {'is' if unmatched.missing == 1 else 'are'}")


def length_text(distance: float, metres: bool) -> str:
    if not metres:
        return f"{distance:.6g}"
    return f"{distance:.0f} m" if distance < 9_999.5 else f"{distance / 1000:,.1f} km"


def aligned(rows: Sequence[Sequence[str]], right: Collection[int]) -> list[str]:
    """The rows as columns, by the width that a terminal gives each character. The last is never cut."""
    cells = [[_cut(printable(cell)) for cell in row[:-1]] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for leading, row in zip(cells, rows, strict=True):
        padded = []
        for column, cell in enumerate(leading):
            space = " " * (widths[column] - _width(cell))
            padded.append(space + cell if column in right else cell + space)
        lines.append("  ".join([*padded, row[-1]]))
    return lines


def _width(text: str) -> int:
    """How many columns printable text takes. Before the combining accents, every character takes one."""
    if max(text, default="") < "\u0300":
        return len(text)
    # This import takes a twentieth of a whole command's time.
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _cut(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…"
