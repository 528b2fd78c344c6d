"""The JSON API's routes."""

import hmac
from functools import lru_cache, partial
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection
from starlette.responses import Response

from recoskq.limits import MAX_COORDINATE, MAX_KEYWORD_LENGTH
from recoskq.web import queries, replies
from recoskq.web.backends import Backends
from recoskq.web.failures import without_folders
from recoskq.web.guiding import add_guiding
from recoskq.web.lanes import Lanes
from recoskq.web.searching import MEDIA_TYPES, Searcher, as_json, written
from recoskq.web.settings import Settings

REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": replies.Refusal, "description": "The request is faulty, too large or not allowed."},
    503: {"model": replies.Refusal, "description": "The server is busy."},
}
_NOT_SAVED: dict[int | str, dict[str, Any]] = {
    409: {"model": replies.Refusal, "description": "Another writer has changed the index. No change was made."},
    507: {"model": replies.Refusal, "description": "The index cannot be written. No change was made."},
}
_FORMATS: dict[int | str, dict[str, Any]] = {200: {"content": {media: {} for media in MEDIA_TYPES.values()}}}

# A map that is zoomed out reaches beyond the coordinates that a place can have.
_FARTHEST = 100 * MAX_COORDINATE
_Edge = Annotated[float, Query(ge=-_FARTHEST, le=_FARTHEST, allow_inf_nan=False, description="That edge of the box.")]
_Typed = Annotated[str, Query(max_length=MAX_KEYWORD_LENGTH, description="What has been typed so far.")]
_Language = Annotated[str, Query(max_length=8, description="The visitor's language, such as `fr`.")]
_IsSentence = Annotated[bool, Query(description="Complete only the last words of the text.")]


def add_searches(app: FastAPI, backends: Backends, lanes: Lanes, settings: Settings) -> None:
    # A searcher remembers engines, and would keep in memory those that the backends have replaced.
    searcher_of = lru_cache(maxsize=1)(lambda first: Searcher(backends, lanes, settings))

    def searcher() -> Searcher:
        return searcher_of(backends.first)

    add_guiding(app, backends, lanes, searcher)

    @app.post("/api/search", response_model=replies.Answer, responses=_FORMATS)
    async def search(query: queries.Search) -> Response:
        """The best group of places for some keywords and a position."""
        return await searcher().answer(query, partial(written, query))

    @app.post("/api/group", response_model=replies.Answer, responses=_FORMATS)
    async def group(query: queries.Group) -> Response:
        """One group of places for several people."""
        return await searcher().answer(query, partial(written, query))

    @app.post("/api/batch", response_model=replies.Results)
    async def batch(batch: queries.Batch) -> Response:
        """Several searches, answered in order. A faulty one is reported in its place."""
        return await lanes.quick.run(as_json, {"results": await searcher().batch(batch.queries)})

    @app.post("/api/similarity", response_model=replies.Score)
    async def similarity(pair: queries.Pair) -> Response:
        """How well a keyword matches a term, from 0 to 1."""
        score, warnings = await lanes.wordy.run(backends.score, pair.backend, pair.keyword, pair.term)
        return as_json({"similarity": score, "warnings": list(map(without_folders, warnings))})


def add_facts(app: FastAPI, backends: Backends, lanes: Lanes, settings: Settings) -> None:
    @app.get("/api/health", response_model=replies.Health)
    async def health() -> Response:
        """Answers at once, however busy the searches are."""
        return as_json({"status": "ok", "version": backends.first.version})

    @app.get("/api/info", response_model=replies.Info)
    async def info(language: _Language = "") -> Response:
        """The data, the backends and the operator's limits."""
        facts = await lanes.quick.run(backends.describe, language)
        tiles = {"url": settings.tiles, "credit": settings.tiles_credit}
        facts["tiles"] = tiles if settings.tiles and not facts["planar"] else None
        return as_json({**facts, "max_time": settings.max_time, "max_people": queries.MAX_PEOPLE})

    @app.get("/api/complete", response_model=replies.Completions)
    async def complete(text: _Typed, language: _Language = "", sentence: _IsSentence = False) -> Response:
        """The labels of the data's terms that have a word that begins with the text, commonest first."""
        completer = await lanes.quick.run(lambda: backends.completer)
        typed, found = (
            completer.complete_ending(text, language) if sentence else (text, completer.complete(text, language))
        )
        return as_json({"completions": found, "replaces": typed})

    @app.get("/api/locate", response_model=replies.Positions)
    async def locate(text: _Typed) -> Response:
        """The towns, squares, streets, addresses and places that the text may be the beginning of, likeliest first."""
        found = await lanes.drawing.run(backends.first.locator.complete, text)
        return as_json({"positions": [each._asdict() for each in found]})

    @app.get("/api/backdrop", response_model=replies.Backdrop)
    async def backdrop(south: _Edge, west: _Edge, north: _Edge, east: _Edge) -> Response:
        """The streets and the places in a box, thinned if they are many. On planar data, north is the largest y."""
        box = (west, south, east, north) if backends.planar else (south, west, north, east)
        return await lanes.drawing.run(lambda: as_json(backends.backdrop(box)))


class _Token(HTTPBearer):
    def __init__(self, token: str | None) -> None:
        super().__init__(scheme_name="token", auto_error=False)
        self._token = token

    async def __call__(self, request: HTTPConnection) -> None:
        if self._token is None:
            raise HTTPException(403, "Changes are off. The operator can turn them on with --allow-changes.")
        given = await super().__call__(request)
        if not (given and hmac.compare_digest(given.credentials.encode(), self._token.encode())):
            message = "Changes need the operator's token, in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def add_changes(app: FastAPI, backends: Backends, lanes: Lanes, settings: Settings) -> None:
    authorised = [Depends(_Token(settings.token))]

    @app.post("/api/changes", response_model=replies.Changed, responses=_NOT_SAVED, dependencies=authorised)
    async def changes(batch: queries.Changes) -> Response:
        """Change places and streets, in every backend. If one is faulty or they cannot be saved, none is made."""
        return as_json(await lanes.changing.run(backends.change, batch.model_dump()["changes"]))
