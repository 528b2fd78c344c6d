"""The shapes of responses, for the OpenAPI document. Responses are not checked against them as they are sent."""

from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, Field, create_model

from recoskq import results
from recoskq.routes import route


def _as_json(source: type, title: str = "", /, **differing: Any) -> Any:
    """A model of what a class's `to_dict` returns: its public fields, with the overrides given. None omits a field."""
    hints = get_type_hints(source) | differing
    fields: dict[str, Any] = {name: hint for name, hint in hints.items() if hint and not name.startswith("_")}
    return create_model(title or source.__name__, **fields)


# JSON has no infinity, and a route gives its places by id.
Parts = _as_json(results.Parts, reach=float | None, spread=float | None)
Leg = _as_json(route.Leg, start=str | None, end=str | None, length=float | None)
# A trip's times are local. JSON Schema's date-time would demand a zone.
StopTimes = _as_json(route.StopTimes, place=str, **dict.fromkeys(("arrive", "leave", "closes"), str | None))
Route = _as_json(
    route.Route,
    stops=list[str],
    legs=list[Leg],  # type: ignore[valid-type]
    length=float | None,
    timetable=(list[StopTimes], None),  # type: ignore[valid-type]
    ways_home=(list[Leg], None),  # type: ignore[valid-type]
    end=(route.End | None, None),
    **dict.fromkeys(("depart", "finish"), (str | None, None)),
)
Answer = _as_json(
    results.Result,
    "Answer",
    parts=Parts | None,
    route=Route | None,
    alternatives="list[Answer]",
    query=(
        dict[str, Any],
        Field(description="The wishes and options that were answered. Add a position to send it again."),
    ),
    understood=(str | None, Field(description="What a sentence asked for, if that is more than its keywords.")),
    planner=None,
    statistics=None,
)
AnsweredRow: Any = create_model("AnsweredRow", __base__=Answer, id=str | int | None)


class Card(BaseModel):
    address: str | None
    near: str | None = Field(None, description="An address beside it, if it has no street of its own.")
    floor: str | None
    website: str | None
    phone: str | None
    wheelchair: Literal["yes", "limited", "no"] | None


class DayHours(BaseModel):
    day: str
    open: list[list[int]] = Field(description="The first and the last minute of each span. A night goes past 1,440.")
    state: Literal["open", "closed", "unknown"] = Field(description="At the time of the visit, or else now.")


_GUIDED: dict[str, Any] = {
    "hours": (list[DayHours | None], Field(description="For each stop, on the day of its visit.")),
    "ways_there": (list[Leg], Field(description="To the first stop, for each of several people served.")),  # type: ignore[valid-type]
    "files": (dict[str, Any], Field(description="This group as `gpx` or `geojson`, and as `ics` if it has times.")),
}
GuidedGroup: Any = create_model("GuidedGroup", __base__=Answer, **_GUIDED)
Guide: Any = create_model(
    "Guide",
    __base__=GuidedGroup,
    alternatives=list[GuidedGroup],
    kinds=(dict[str, dict[str, str]], Field(description="For each term and suggestion, its name by language.")),
    cards=(dict[str, Card], Field(description="By the place's id.")),
    version=(int, Field(description="As in `/api/health`.")),
    now=(str, Field(description="The local time at the first position.")),
)


class Parsed(BaseModel):
    query: dict[str, Any] = Field(description="The wishes and options. Add a position to send it as a search.")
    warnings: list[str] = Field(description="The words that were not used.")


class Located(BaseModel):
    position: list[float]
    name: str | None
    about: str | None = Field(description="Its kind, its address, and its distance from a town's centre.")


class Position(BaseModel):
    name: str
    about: str = Field(description="Its kind, its address, and its distance from a town's centre.")
    at: str = Field(description="What to give as a search's `at`: the name if that is enough, or else the position.")


class Refusal(BaseModel):
    detail: str
    choices: list[Position] = Field([], description="What a position that was refused may have meant.")
    gone: list[str] = Field([], description="The ids in the wishes of a guide that no place has.")


class FailedRow(BaseModel):
    id: str | int | None
    status: Literal["error"]
    error: str


class Results(BaseModel):
    results: list[AnsweredRow | FailedRow]


class Score(BaseModel):
    similarity: float
    warnings: list[str]


class Completions(BaseModel):
    completions: list[str]
    replaces: str = Field(description="The end of the text, which a completion takes the place of.")


class Positions(BaseModel):
    positions: list[Position]


class Street(BaseModel):
    kind: Literal["main", "road", "lane", "path"]
    name: str | None
    points: list[list[float]]


class Name(BaseModel):
    name: str
    position: list[float]


class Shape(BaseModel):
    kind: Literal["water", "park", "wood", "sand", "pier", "building", "river", "stream", "rail"]
    name: str | None
    points: list[list[float]] = Field(
        description="A line for the last three kinds, or else a ring. A hole's is clockwise."
    )


class Landmark(Name):
    kind: Literal["sight", "park", "water", "station"]


class Town(Name):
    reach: float = Field(description="Roughly how far it stretches from its centre, in metres.")
    credit: str | None = Field(description="To show with it, if it is not the data's own.")


class Backdrop(BaseModel):
    version: int = Field(description="As in `health`. A backdrop of an earlier version may show removed places.")
    shapes: list[Shape]
    streets: list[Street]
    places: list[list[float]]
    names: list[Name] = Field(description="Of some of the places, if they are few or there are no streets.")
    landmarks: list[Landmark] = Field(description="The best known first.")
    towns: list[Town] = Field(description="The largest first.")


class Health(BaseModel):
    status: Literal["ok"]
    version: int = Field(description="How many batches of changes have been made.")


class Changed(BaseModel):
    version: int
    saved: bool = Field(description="Whether the changes are on disk, and so outlast the server.")


class Tiles(BaseModel):
    url: str
    credit: str


class Info(BaseModel):
    places: int
    planar: bool
    extent: list[list[float]] = Field(description="The least and the greatest coordinates.")
    start: list[float] = Field(description="A position among the places.")
    examples: list[str] = Field(description="Some labels of the data's terms.")
    area: str | None = Field(description="Up to three towns that have most of the places, such as `Tours, Blois`.")
    date: str | None = Field(description="The day that the data is from, such as `2019-04-21`, if it tells.")
    credit: str | None
    backends: dict[str, dict[str, str]] = Field(description="The names of each backend's parts.")
    page_backend: str = Field(description="The backend that the page begins with. It follows streets if one does.")
    comparable: dict[str, list[str]] = Field(description="For each backend, those that measure a cost as it does.")
    has_hours: bool = Field(description="Whether any place has opening hours.")
    wheelchair: dict[str, list[str]] | None = Field(description="The `where` for wheelchair access, if the data tells.")
    tiles: Tiles | None
    max_time: float
    max_people: int
