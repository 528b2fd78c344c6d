"""Reads a request's body: JSON of a bounded size, checked against its model."""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from recoskq.web.validation import checked

MAX_BODY = 1 << 18


class BodyRoute(APIRoute):
    """A route whose function takes only the body's model, and whose dependencies take only the request.

    FastAPI's general handler costs as much as a search does, and reads the body before it runs the dependencies.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        if "POST" not in (self.methods or ()):
            return super().get_route_handler()
        model = next(iter(get_type_hints(self.endpoint).values()))
        checks = [each.dependency for each in self.dependencies if each.dependency]

        async def handle(request: Request) -> Response:
            for check in checks:
                await check(request)
            response: Response = await self.endpoint(checked(model, _parsed(await _read(request))))
            return response

        return handle


def _parsed(body: bytearray) -> object:
    try:
        return from_json(body)
    except ValueError as error:
        raise HTTPException(422, f"The body is not valid JSON: {error}. Correct it.") from None


async def _read(request: Request) -> bytearray:
    # Only JSON is accepted, since a browser lets any site's page send forms and plain text without asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with the header Content-Type: application/json.")
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async for chunk in request.stream():
            body += chunk
            if max(declared, len(body)) > MAX_BODY:
                raise HTTPException(413, f"The body is past the limit of {MAX_BODY:,} bytes. Send less at once.")
    except ClientDisconnect:
        raise HTTPException(400, "The body ended early.") from None
    return body
