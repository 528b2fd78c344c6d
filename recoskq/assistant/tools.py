"""The tools: what each is called, takes, returns and does."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel

from recoskq.assistant import calls, facts, replies
from recoskq.assistant.answers import short_answer
from recoskq.assistant.coverage import Coverage
from recoskq.assistant.kinds import list_kinds
from recoskq.assistant.lookups import describe_place, locate
from recoskq.assistant.schemas import plain_schema
from recoskq.errors import listed
from recoskq.web import queries
from recoskq.web.backends import Backends
from recoskq.web.lanes import Lanes
from recoskq.web.searching import Searcher
from recoskq.web.settings import Settings

_SEARCH = """\
Find the best group of real places, near a position and near each other, that covers all of a visitor's wishes by \
meaning. The stops come in visiting order. Give every wish in one call. Only `keywords` and a position (`at`, or \
coordinates) are needed.
- Opening hours count only if you give a time: `open_at` ("now"), or `depart` for a trip with a timetable.
- To offer a choice, or to list the nearest of one kind, give `top` and `diverse`. `count` is for visiting several.
- To keep a stop, give its id as that wish's `place`. To replace it, put the id in that wish's `exclude`.
- Tell the visitor of whatever is `unmatched` or `unconfirmed`, and of the `warnings`.
Example: {"keywords": [{"keyword": "museum", "count": 2, "prefer": "fame"}, {"keyword": "lunch", "where": \
{"wheelchair": "yes"}}], "at": "the name of a hotel", "depart": "10:00", "end": "start"}"""
_GROUP = """\
Like `search`, for people who start from different positions and go together. They meet at the first stop. \
People who start together need only `search`."""
_LOCATE = """\
Look up a town, a square, a street, an address or a place by its name, to tell namesakes apart or to check a spelling. \
`search` takes a name as `at` directly, so this is needed only in doubt."""
_KINDS = """\
List the kinds of place that the data has, with their numbers, and the attributes that `where` and `prefer` can use. \
With a keyword, it shows what that keyword finds. `search` understands other words too."""
_DESCRIBE = "Tell all that the data has on one place: its kinds, address, hours for a week, contacts and description."


class Tool(NamedTuple):
    title: str
    description: str
    takes: type[BaseModel]
    gives: type[BaseModel]
    run: Callable[[Any], Awaitable[BaseModel]]


class Tools:
    def __init__(self, backends: Backends, settings: Settings) -> None:
        self._backends, self._settings, self._facts = backends, settings, backends.describe()
        lanes, first, self.coverage = Lanes(), backends.first, Coverage(self._facts)
        self._searcher = Searcher(backends, lanes, settings)

        def looking_up(function: Callable[..., BaseModel]) -> Callable[[Any], Awaitable[BaseModel]]:
            return partial(lanes.wordy.run, function, first)

        search = f"{_SEARCH}\n{self.coverage.text}"
        self.by_name = {
            "search": Tool("Find places", search, queries.Search, replies.Answer, self._search),
            "search_group": Tool("Find places to meet", _GROUP, queries.Group, replies.Answer, self._search),
            "locate": Tool("Look up a position", _LOCATE, calls.Locate, replies.Positions, looking_up(locate)),
            "list_kinds": Tool("List kinds of place", _KINDS, calls.ListKinds, replies.Kinds, looking_up(list_kinds)),
            "describe_place": Tool(
                "Describe a place", _DESCRIBE, calls.DescribePlace, replies.Place, looking_up(describe_place)
            ),
        }

    def input_schema(self, tool: Tool) -> dict[str, Any]:
        """The schema of the tool's arguments, narrowed to what this server takes."""
        schema = plain_schema(tool.takes)
        fields, backends = schema["properties"], self._facts["backends"]
        if "people" in fields:
            fields = fields["people"]["items"]["properties"]
        for unused in ("lat", "lon") if self._facts["planar"] else ("x", "y"):
            fields.pop(unused, None)
        if "backend" in (fields := schema["properties"]):
            fields["time_limit"]["maximum"] = self._settings.max_time
            fields["backend"]["enum"] = list(backends)
            fields["backend"]["description"] += _differences(backends)
            if len(backends) == 1:
                del fields["backend"]
        return schema

    async def _search(self, query: queries.Search | queries.Group) -> replies.Answer:
        write = partial(short_answer, query, self._backends[query.backend], self.coverage)
        return await self._searcher.answer(query, write)

    def hint_for(self, message: str) -> str:
        """What an assistant cannot know, and needs in order to mend a call that was refused with this message."""
        if re.match(r"(open_at|depart|until|day)=", message):
            return f" It is now {facts.day_and_time(facts.time_at(self._backends.first.metric.places[0]))} there."
        if "No place is called" in message and "\n" not in message:
            return f" {self.coverage.text} If you know it to be there, give its coordinates, or else ask the visitor."
        return ""


def _differences(backends: dict[str, dict[str, str]]) -> str:
    """A sentence for each backend, with the parts that tell it from the others."""
    first = next(iter(backends.values()))
    kinds = [kind for kind in first if len({parts[kind] for parts in backends.values()}) > 1]
    own = {name: listed(f"{kind}={parts[kind]}" for kind in kinds) for name, parts in backends.items()}
    return "".join(f" `{name}` has {parts}." for name, parts in own.items() if parts)
