"""From an error to a response: a status, and one message that tells nothing of the server's files."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from recoskq.errors import PartError, RecoskqError
from recoskq.text import printable

_FOLDERS = re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:|~|\.\.?)?(?:[/\\]+[^/\\'"\n]{1,255})+[/\\]""")
_MOST_FAULTS = 5


class Overloaded(Exception):
    """There is no room for more work of this kind."""


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"detail": message}, status, headers)


def without_folders(message: str) -> str:
    return "\n".join(map(printable, _FOLDERS.sub("", message).split("\n")))


def is_fault_of_server(error: RecoskqError) -> bool:
    """Whether a part crashed, as opposed to declining the request."""
    return isinstance(error, PartError) and error.__cause__ is not None


async def on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, Overloaded):
        return refusal(503, "The server is busy. Try again in a moment.", {"Retry-After": "1"})
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes) or error.errors()[0]["type"] == "json_invalid":
            return refusal(422, "The body must be valid JSON, sent with the header Content-Type: application/json.")
        return refusal(422, faults_of(error.errors(), skipped=1))
    if isinstance(error, RecoskqError) and not is_fault_of_server(error):
        return refusal(422, without_folders(str(error)))
    logging.getLogger("recoskq").error("%s", printable(str(error)))
    return refusal(500, "A part of this backend failed. The server's log has the cause.")


def faults_of(faults: Sequence[Any], skipped: int = 0) -> str:
    """Pydantic's findings, without the first steps to each field. The values may be large, or unfit for JSON."""
    sentences = [
        f"{'.'.join(str(step)[:40] for step in fault['loc'][skipped:]) or 'query'}: {fault['msg'][:200]}."
        for fault in faults[:_MOST_FAULTS]
    ]
    return printable(" ".join(sentences))
