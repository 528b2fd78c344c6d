"""From an error to a response: a status, and one message that tells nothing of the server's files."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from recoskq.data.editions import Locked, NotSaved, Superseded
from recoskq.errors import PartError, PositionError, QueryError, RecoskqError, listed, quoted
from recoskq.text import printable
from recoskq.web.validation import fault_in

_FOLDERS = re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:|~|\.\.?)?(?:[/\\]+[^/\\'"\n]{1,255})+[/\\]""")


class Overloaded(Exception):
    """There is no room for more work of this kind."""


class Gone(QueryError):
    """Wishes are pinned to places that the data does not have, or no longer has."""

    def __init__(self, ids: Sequence[str]) -> None:
        super().__init__(f"No place has the id {listed(map(quoted, ids))}. Leave out that wish's `place`.")
        self.ids = list(ids)


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None, **data: object) -> Response:
    return JSONResponse({"detail": message, **data}, status, headers)


def _data_of(error: BaseException | None) -> dict[str, Any]:
    """What a client can act on without reading the message. An error may have been reworded on its way up."""
    if isinstance(error, PositionError):
        return {"choices": error.choices}
    if isinstance(error, Gone):
        return {"gone": error.ids}
    return _data_of(error.__context__) if isinstance(error, QueryError) else {}


def without_folders(message: str) -> str:
    return "\n".join(map(printable, _FOLDERS.sub("", message).split("\n")))


def for_visitors(message: str) -> str:
    """The error message without its mentions of command-line flags, which an HTTP client cannot use."""
    message = re.sub(r"--at (\S+?)(?: \(lat=.*?\))?(?=,? or |\.?$)", r"\1", message)
    return without_folders(re.sub(r"--[\w-]+ \((\w+)=True\)", r"\1", message))


def is_fault_of_server(error: RecoskqError) -> bool:
    """Whether a part crashed, as opposed to declining the request."""
    return isinstance(error, PartError) and error.__cause__ is not None


async def on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, Overloaded | Locked):
        return refusal(503, "The server is busy. Try again in a moment.", {"Retry-After": "1"})
    if isinstance(error, RequestValidationError):
        return refusal(422, fault_in(dict(request.query_params), error.errors()))
    if isinstance(error, RecoskqError) and not (isinstance(error, NotSaved) or is_fault_of_server(error)):
        return refusal(422, for_visitors(str(error)), **_data_of(error))
    logging.getLogger("recoskq").error("%s", printable(str(error)))
    if isinstance(error, Superseded):
        return refusal(
            409,
            "Another writer has changed the saved index, and this server cannot go on from it. No change was made. "
            "Send the request again once the operator has restarted the server, or put a sound index there.",
        )
    if isinstance(error, NotSaved):
        return refusal(
            507,
            "The saved index cannot be written, so no change was made. "
            "The server's log has the cause. Send the request again once that is mended.",
        )
    return refusal(500, "A part of this backend failed. The server's log has the cause.")
