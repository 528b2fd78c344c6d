"""The page and the API as one ASGI application."""

import hashlib
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from recoskq import __version__
from recoskq.engine import Engine
from recoskq.errors import RecoskqError
from recoskq.maps.assets import STATIC, joined_modules, leaflet_folder
from recoskq.web.api import REFUSALS, add_changes, add_facts, add_searches
from recoskq.web.backends import Backends
from recoskq.web.bodies import BodyRoute
from recoskq.web.failures import Overloaded, on_error
from recoskq.web.guard import Guard
from recoskq.web.lanes import Lanes
from recoskq.web.settings import Settings


def create_app(engines: Engine | Mapping[str, Engine], **options: Any) -> FastAPI:
    """Serves one engine, or several over the same places by name. The options are the fields of `Settings`."""
    settings = Settings(**options)
    return app_of(Backends({"default": engines} if isinstance(engines, Engine) else engines, settings.save), settings)


def app_of(backends: Backends, settings: Settings) -> FastAPI:
    leaflet, lanes = leaflet_folder(), Lanes()
    backends.warm_up()
    app = FastAPI(
        title="recoskq",
        version=__version__,
        summary="The best group of nearby places for a list of wishes.",
        # FastAPI's pages for reading the OpenAPI document load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        # FastAPI would look for a collector at each request, and report to any that the environment names.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses=REFUSALS,
        exception_handlers=dict.fromkeys((RecoskqError, RequestValidationError, Overloaded), on_error),
        generate_unique_id_function=lambda route: route.name,
    )
    app.router.route_class = BodyRoute
    add_searches(app, backends, lanes, settings)
    add_facts(app, backends, lanes, settings)
    add_changes(app, backends, lanes, settings)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    # Fetched one by one, the page's modules would take several round trips.
    program = joined_modules("page.js").encode()
    tag = {"ETag": f'"{hashlib.sha256(program).hexdigest()[:16]}"'}

    @app.get("/page.js", include_in_schema=False)
    async def script(request: Request) -> Response:
        if request.headers.get("if-none-match") == tag["ETag"]:
            return Response(status_code=304, headers=tag)
        return Response(program, media_type="text/javascript", headers=tag)

    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/leaflet", StaticFiles(directory=leaflet))
    if settings.allow_origin:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allow_origin,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
        )
    app.add_middleware(Guard, settings=settings)
    return app
