"""An answer as an assistant needs it: the stops in order, how to find them, and what to do about a missing wish."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from recoskq.answer import Answer
from recoskq.assistant import facts, replies
from recoskq.assistant.coverage import Coverage
from recoskq.assistant.messages import advice_for, for_assistants
from recoskq.engine import Engine
from recoskq.exports.render import why_unmatched
from recoskq.exports.stops import Stop, tours, ways_there
from recoskq.exports.timetable import HOME, clock_text, end_title
from recoskq.exports.understood import understood
from recoskq.maps.cards import hours_at
from recoskq.results import Result
from recoskq.routes.route import Leg, Route
from recoskq.text import fold
from recoskq.web.queries import Output
from recoskq.web.searching import chosen, written

_MEASURED_ALONG = {"haversine": "straight lines", "euclidean": "straight lines", "network": "streets"}
_MOST_KINDS = 4


def short_answer(output: Output, engine: Engine, coverage: Coverage, answer: Answer) -> replies.Answer:
    distance = engine.part_names["distance"].partition(":")[0]
    document = None if output.format == "json" else bytes(written(output, answer).body).decode()
    answer = chosen(output, answer)
    stops = {tour.alternative: tour.stops for tour in tours(answer)}
    best, *others = (_group(each, stops.get(rank, [])) for rank, each in enumerate([answer, *answer.alternatives]))
    first = answer.matches[0].place if answer.matches else None
    return replies.Answer(
        **dict(best),
        alternatives=others,
        measured_along=_MEASURED_ALONG.get(distance, distance) if first else None,
        local_time=facts.day_and_time(facts.time_at(first)) if first and not answer.planar else None,
        warnings=[*coverage.warnings_about(answer.origins), *map(for_assistants, answer.warnings)],
        query=answer.query.to_dict() if answer.query.sentence and not answer.people else {},
        understood=understood(answer.query) if answer.people else None,
        document=document,
        credit=answer.credit,
    )


def _group(answer: Result, stops: Sequence[Stop]) -> replies.Group:
    unmatched = [
        replies.Unmatched(keyword=each.keyword, why=why_unmatched(each), advice=advice_for(each))
        for each in answer.unmatched
    ]
    if (route := answer.route) is None:
        return replies.Group(status=answer.status, unmatched=unmatched)
    asked = _attributes_asked_about(answer)
    return replies.Group(
        status=answer.status,
        unmatched=unmatched,
        depart=facts.day_and_time(route.depart) if route.depart else None,
        stops=[_stop(answer, route, stop, asked) for stop in stops],
        end=_end(answer, route),
        people=list(_people(answer, route, stops)),
        **_way(answer, route),
    )


def _stop(answer: Result, route: Route, stop: Stop, asked: set[str]) -> replies.Stop:
    place, matches, times = stop.place, stop.matches, stop.times
    fit = round(min(match.similarity for match in matches), 2)
    quotes = dict.fromkeys(match.quote for match in matches if match.quote)
    reply = replies.Stop(
        **facts.card(place),
        serves=list(dict.fromkeys(match.keyword for match in matches)),
        kinds=facts.labels_of([*(match.term for match in matches), *place.terms], _MOST_KINDS),
        fit=fit if fit < 1 else None,
        quote=facts.cut(" ".join(quotes), 2 * facts.LONGEST_VALUE) or None,
        unconfirmed=[text for match in matches for text in match.unconfirmed],
        from_start=_rounded(answer, matches[0].distance) if stop.number > 1 and not answer.people else None,
        **_hours(answer, stop),
        attributes={
            key: facts.cut(value, facts.LONGEST_VALUE)
            for key, value in place.attributes.items()
            if fold(key) in asked - {"wheelchair"}
        },
        id=place.id,
        position=facts.position(place),
        **_way(answer, stop.leg),
    )
    if times:
        reply.arrive, reply.leave = clock_text(route, times.arrive) or None, clock_text(route, times.leave) or None
        reply.wait, reply.stay = round(times.wait or 0) or None, round(times.stay)
    return reply


def _hours(answer: Result, stop: Stop) -> dict[str, Any]:
    """Those of the day of the visit. That there are none is said only if a time was asked for."""
    when = (stop.times and stop.times.arrive) or answer.query.options.open_at
    if not facts.has_hours(stop.place):
        return {"hours": "unknown"} if when else {}
    time = facts.time_at(stop.place, when)
    hours = hours_at(stop.place, time)
    is_closed = hours is not None and hours["state"] == "closed"
    return {"hours": f"{time:%a} {facts.hours_text(hours)}", "closed_now": is_closed and not when}


def _attributes_asked_about(answer: Result) -> set[str]:
    wishes = answer.query.wishes
    conditions = [each for asker in (answer.query.options, *wishes) for each in asker.where or ()]
    return {fold(each.key) for each in conditions} | {fold(wish.prefer) for wish in wishes if wish.prefer}


def _end(answer: Result, route: Route) -> replies.End | None:
    if not (route.end or route.ways_home):
        return None
    leg = max(route.ways_home or route.legs[-1:], key=lambda leg: leg.length)
    name = end_title(route.end) if route.end else HOME
    return replies.End(name=name, arrive=clock_text(route, route.finish) or None, **_way(answer, leg))


def _people(answer: Result, route: Route, stops: Sequence[Stop]) -> Iterator[replies.Person]:
    ways = iter(ways_there(answer, route))
    for visit in answer.people:
        own = {match.place.id for match in visit.matches}
        yield replies.Person(
            name=visit.name,
            served=visit.served,
            stops=[stop.number for stop in stops if stop.place.id in own],
            unmatched=[each.keyword for each in visit.unmatched],
            # If only one is served, the route itself begins at their position.
            **_way(answer, next(ways, stops[0].leg) if visit.served else None),
        )


def _way(answer: Result, way: Leg | Route | None) -> dict[str, Any]:
    if way is None:
        return {}
    minutes = None if way.seconds is None else math.ceil(way.seconds / 60 - 1e-9)
    return {"distance": _rounded(answer, way.length), "minutes": minutes}


def _rounded(answer: Result, distance: float | None) -> float | None:
    if distance is None or distance == math.inf:
        return None
    return float(f"{distance:.6g}") if answer.planar else round(distance)
