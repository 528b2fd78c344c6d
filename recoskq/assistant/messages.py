"""Words errors, warnings and advice in terms of the tools and their fields."""

import logging
import re

from starlette.exceptions import HTTPException

from recoskq.errors import RecoskqError, listed
from recoskq.results import Unmatched
from recoskq.text import printable
from recoskq.web.failures import Overloaded, for_visitors, is_fault_of_server

_ADVICE = {
    "unknown": "Use a commoner word. `list_kinds` shows the data's own.",
    "absent": "Use a wider keyword, or tell the visitor that the data has none. `list_kinds` shows what it has.",
    "filtered": "Loosen `where`, `exclude`, `radius`, `area` or `open_at`. `list_kinds` shows a keyword's attributes.",
    "unreachable": "Start from another position.",
    "too_few": "Use a wider keyword or looser filters, or lower `count`.",
    "no_time": "Change `depart` or `until`, shorten a `stay`, or drop another wish.",
}

# The engine's messages name an option as a flag, and often also as a field.
_FLAG_AND_FIELD = re.compile(r"(?<!\S)--[a-z-]+(?: \S+)? \(([a-z_]+)(?:=|(=[^()]+))\)")
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]+)")
_COMMAND_LINE_CHOICE = re.compile(r"--(\w+) \S+ or (?=\1=)")
_FOR_THE_OPERATOR = re.compile(r" Check the streets' extent, or raise snap=\.?")
_COMMAND_LINE_FIRST = re.compile(r"Write .*, or in Python and JSON give")


def advice_for(unmatched: Unmatched) -> str:
    suggested = f"Perhaps: {listed(unmatched.suggestions)}. " if unmatched.suggestions else ""
    return suggested + _ADVICE[unmatched.reason]


def for_assistants(message: str) -> str:
    message = _COMMAND_LINE_CHOICE.sub("", _FLAG_AND_FIELD.sub(r"\1\2", message))
    message = _FOR_THE_OPERATOR.sub("", _COMMAND_LINE_FIRST.sub("Give", message))
    if "No place has the attribute" in message:
        message += " `list_kinds` shows the attributes and their values."
    return _FLAG.sub(lambda found: found[1].replace("-", "_"), for_visitors(message))


def explained(error: Exception) -> str:
    """What to tell the caller. The cause of a crash goes only to the log, since it may tell of the server's files."""
    if isinstance(error, HTTPException):
        return error.detail
    if isinstance(error, Overloaded):
        return "The server is busy. Call again in a moment, with fewer calls at once."
    if isinstance(error, RecoskqError) and not is_fault_of_server(error):
        return for_assistants(str(error))
    logging.getLogger("recoskq").error("%s", printable(str(error)), exc_info=not isinstance(error, RecoskqError))
    return "The server failed, through no fault of the call. Its log has the cause."
