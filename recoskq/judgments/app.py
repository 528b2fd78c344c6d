"""The participants' page and its API. Nothing that it sends names a configuration, a cost or a score."""

import logging
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.staticfiles import StaticFiles

from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import RecoskqError
from recoskq.judgments.records import GRADES
from recoskq.judgments.sittings import Sittings
from recoskq.judgments.store import CannotKeep, Side
from recoskq.maps.assets import STATIC, leaflet_folder
from recoskq.text import printable
from recoskq.web.backends import Backends
from recoskq.web.bodies import BodyRoute
from recoskq.web.failures import Overloaded, on_error, refusal
from recoskq.web.guard import Guard
from recoskq.web.lanes import Lanes
from recoskq.web.settings import Settings

_PAGE = Path(__file__).with_name("static")

_Edge = Annotated[float, Query(allow_inf_nan=False)]


class _Strict(BaseModel):
    # An unknown field is refused, so that nothing personal can reach the file by mistake.
    model_config = ConfigDict(extra="forbid", strict=True)


class Participant(_Strict):
    """The token is made at random by the browser. It travels in bodies, which no proxy logs."""

    token: Annotated[str, Field(min_length=32, max_length=64)]


class Grade(_Strict):
    wish: str
    place: str
    grade: Annotated[int, Field(ge=0, lt=len(GRADES))]


class Verdict(Participant):
    number: Annotated[int, Field(ge=1, le=10**6)]
    choice: Side
    ratings: list[Grade] = []
    seconds: Annotated[float, Field(ge=0, le=10**9)] | None = None


def app_of(sittings: Sittings, places: Places, settings: Settings) -> FastAPI:
    backends, lanes = Backends({"default": Engine(places, similarity="exact")}), Lanes()
    store, (about, queries, _, _) = sittings.store, sittings.store.comparison
    handlers: dict[Any, Any] = dict.fromkeys((RecoskqError, RequestValidationError, Overloaded), on_error)
    app = FastAPI(
        openapi_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers={**handlers, CannotKeep: _on_failure_to_keep},
    )
    app.router.route_class = BodyRoute

    def next_for(token: str) -> Response:
        done, trial = sittings.trial(token)
        shown = trial and {"number": trial.number, **queries[trial.a.query], "a": trial.a.shown, "b": trial.b.shown}
        return JSONResponse({"done": done, "trial": shown})

    @app.api_route("/", methods=["GET", "HEAD"])
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    @app.get("/api/study")
    async def study() -> dict[str, Any]:
        """The study's title stays here too, since it may well name what is compared."""
        return {name: about[name] for name in ("key", "planar", "credit")} | {"each": sittings.each, "grades": GRADES}

    @app.get("/api/health")
    async def health() -> dict[str, Any]:
        """The map asks whether the places have changed, which here they never do."""
        return {"version": backends.first.version}

    @app.get("/api/backdrop")
    async def backdrop(south: _Edge, west: _Edge, north: _Edge, east: _Edge) -> Response:
        box = (west, south, east, north) if places.planar else (south, west, north, east)
        return await lanes.drawing.run(lambda: JSONResponse(backends.backdrop(box)))

    @app.post("/api/next")
    async def next_trial(participant: Participant) -> Response:
        return await lanes.changing.run(next_for, participant.token)

    @app.post("/api/judge")
    async def judge(verdict: Verdict) -> Response:
        grades = [(each.wish, each.place, each.grade) for each in verdict.ratings]
        seconds = None if verdict.seconds is None else round(verdict.seconds)
        await lanes.changing.run(store.judge, verdict.token, verdict.number, verdict.choice, grades, seconds)
        return await lanes.changing.run(next_for, verdict.token)

    @app.post("/api/withdraw")
    async def withdraw(participant: Participant) -> Response:
        await lanes.changing.run(store.withdraw, participant.token)
        return JSONResponse({})

    app.mount("/judge", StaticFiles(directory=_PAGE))
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/leaflet", StaticFiles(directory=leaflet_folder()))
    app.add_middleware(Guard, settings=settings)
    return app


async def _on_failure_to_keep(request: Request, error: Exception) -> Response:
    logging.getLogger("recoskq").error("%s", printable(str(error)))
    return refusal(507, "The server could not save that. Please tell whoever invited you, and try again later.")
