"""The routes that the page plans with: a sentence's wishes, a name's position, and an answer that can be followed."""

import copy
import datetime
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from fastapi import FastAPI, Query
from starlette.responses import Response

from recoskq.answer import Answer
from recoskq.engine import Engine
from recoskq.errors import QueryError
from recoskq.hours import local_time
from recoskq.limits import MAX_KEYWORD_LENGTH
from recoskq.locating.spot import spot_of_place
from recoskq.maps.guide import guide
from recoskq.maps.kinds import glossary_of
from recoskq.web import queries, replies
from recoskq.web.backends import Backends
from recoskq.web.failures import Gone, without_folders
from recoskq.web.lanes import Lanes
from recoskq.web.searching import Searcher, as_json, chosen

_At = Annotated[str, Query(max_length=MAX_KEYWORD_LENGTH, description="A position, as a search's `at` takes it.")]
_MOMENT = datetime.timedelta(minutes=2)


def add_guiding(app: FastAPI, backends: Backends, lanes: Lanes, searcher: Callable[[], Searcher]) -> None:
    @app.post("/api/parse", response_model=replies.Parsed)
    async def parse(asked: queries.Sentence) -> Response:
        """What a sentence asks for, to show or to edit. Nothing is searched."""
        return as_json(await lanes.wordy.run(_parsed, backends[asked.backend], asked.sentence))

    @app.get("/api/position", response_model=replies.Located)
    async def position(at: _At) -> Response:
        """The position that a name, an address or a pair of numbers means. A refusal may offer `choices`."""
        return as_json(await lanes.drawing.run(_located, backends.first, at))

    @app.post("/api/guide", response_model=replies.Guide)
    async def guided(query: queries.Group) -> Response:
        """The answer for one person or several, with what they need in order to follow it, and its files."""
        if query.format != "json":
            raise QueryError(f"A guide is JSON, and holds its files. For format={query.format!r}, ask /api/group.")
        engine = backends[query.backend]
        _refuse_if_gone(engine, query)
        version = engine.version
        return await searcher().answer(query, lambda answer: as_json(guide_of(engine, chosen(query, answer), version)))


def guide_of(engine: Engine, answer: Answer, version: int) -> dict[str, Any]:
    """Each group comes with its files, since a later request for one could meet other places, or another time."""
    described = guide(answer, engine.similarity)
    for group, entry in zip([answer, *answer.alternatives], [described, *described["alternatives"]], strict=True):
        entry["files"] = _files(group) if group.route else {}
    for id_, address in _addresses_beside(engine, answer):
        described["cards"][id_]["near"] = address
    vocabulary, glossary = engine.metric.places.vocabulary, glossary_of(engine.similarity)
    for label in (label for unmatched in answer.unmatched for label in unmatched.suggestions):
        if terms := vocabulary.spelled(label):
            described["kinds"].setdefault(label, {"": label, **glossary(vocabulary.terms[terms[0]])})
    now = _on_the_clock(datetime.datetime.now(datetime.UTC), None if answer.planar else answer.origins[0])
    return described | {"version": version, "now": now}


def _addresses_beside(engine: Engine, answer: Answer) -> Iterator[tuple[str, str]]:
    """For the ids of the places that have no street of their own, the nearest address that the data has."""
    finder, ids = engine.locator.finder, [place.id for each in (answer, *answer.alternatives) for place in each.places]
    places = finder.directory.places
    for id_, row in () if answer.planar else places.rows_of(ids).items():
        if not (spot := spot_of_place(places, row)).street and (address := finder.describer.address_beside(spot)):
            yield id_, address


def _files(group: Answer) -> dict[str, object]:
    group = copy.copy(group)
    group.alternatives = []
    files: dict[str, object] = {"geojson": group.to_geojson()} if group.planar else {"gpx": group.to_gpx()}
    return files | ({"ics": group.to_ics()} if group.route and group.route.depart else {})


def _refuse_if_gone(engine: Engine, query: queries.Group) -> None:
    wishes = [wish for person in query.people for wish in person.keywords if isinstance(wish, queries.Wish)]
    if gone := [wish.place for wish in wishes if wish.place and not engine.locator.position_of(wish.place)]:
        raise Gone(gone)


def _parsed(engine: Engine, sentence: str) -> dict[str, Any]:
    """Times are on the places' clock. "Now" stays that word, so that a link means the moment at which it is opened."""
    query, places = engine.parse(sentence), engine.metric.places
    fields, now = query.to_dict(), datetime.datetime.now(datetime.UTC)
    for name in ("open_at", "depart", "until"):
        if isinstance(time := getattr(query.options, name), datetime.datetime) and time.tzinfo:
            position = None if places.planar else tuple(places.positions[0].tolist())
            fields[name] = "now" if abs(time - now) <= _MOMENT else _on_the_clock(time, position)
    return {"query": fields, "warnings": list(map(without_folders, query.warnings))}


def _on_the_clock(time: datetime.datetime, position: tuple[float, float] | None) -> str:
    return local_time(time, position).isoformat(timespec="minutes")


def _located(engine: Engine, at: str) -> dict[str, Any]:
    locator = engine.locator
    position = locator.origin(None, None, None, None, at).coordinates[0]
    locator.refuse_if_swapped(*position)
    if locator.name_of(at) is None:
        return {"position": position, "name": None, "about": None}
    spot = locator.finder.find(at).spot
    return {"position": position, "name": spot.name or at, "about": locator.finder.describer.where(spot)}
