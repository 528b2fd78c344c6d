"""The shapes of responses, for the OpenAPI document. Responses are not checked against them as they are sent."""

from collections.abc import Container, Mapping
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, Field, create_model

from recoskq import results
from recoskq.data import places
from recoskq.field_notes import field_notes
from recoskq.routes import route

_ROW_ID = "The `id` that the query came with."
_ABOUT = "Its kind, its address, and its distance from a town's centre."
_POSITION = "Latitude and longitude, or x and y on planar data."
_NAME = "Its name in the data."


def _as_json(
    source: type, title: str = "", /, *, notes: Mapping[str, str] = {}, optional: Container[str] = (), **differing: Any
) -> Any:
    """A model of what a class's `to_dict` returns: its public fields, with the types that differ. None omits a field.

    A field is described by its comment in the class, or by `notes` if it has none or JSON needs another.
    """
    hints, about = get_type_hints(source) | differing, field_notes(source) | dict(notes)
    fields: dict[str, Any] = {
        name: (hint, Field(None if name in optional else ..., description=about.get(name)))
        for name, hint in hints.items()
        if hint and not name.startswith("_")
    }
    return create_model(title or source.__name__, **fields)


def _list(model: Any) -> Any:
    return list[model]


Place = _as_json(
    places.Place,
    optional=("lat", "lon", "x", "y"),
    notes={
        "id": "It is unique in the data, and can be given as `at` or as a wish's `place`.",
        "name": _NAME,
        "terms": "What the place is and has, as the data spells it.",
        **dict.fromkeys(("lat", "lon"), "In degrees. Planar data has `x` and `y` instead."),
        **dict.fromkeys(("x", "y"), "Only on planar data."),
        "attributes": "Whatever else the data says of the place, as text.",
    },
)
Match = _as_json(
    results.Match, place=Place, notes={"keyword": "The wish that this serves.", "place": "The place that serves it."}
)
Unmatched = _as_json(
    results.Unmatched,
    optional=("missing", "detail"),
    notes={
        "keyword": "The wish that got no place, or too few.",
        "reason": "`unknown`, `absent`, `filtered`, `unreachable`, `too_few` or `no_time`.",
        "detail": "Why it does not fit into the trip.",
    },
)
Visit = _as_json(
    results.Visit,
    matches=_list(Match),
    unmatched=_list(Unmatched),
    notes={
        "name": "The person's name.",
        "position": "Where the person is: `lat` and `lon`, or `x` and `y`.",
        "served": "False if `at_least` left this person out.",
        "distance": "From this person to the farthest place of the group.",
        "matches": "Those of this person's wishes, with this person's own distances.",
        "unmatched": "This person's wishes that got no place, or too few.",
    },
)
# JSON has no infinity, and a route gives its places by id.
Parts = _as_json(results.Parts, reach=float | None, spread=float | None)
Leg = _as_json(
    route.Leg,
    start=str | None,
    end=str | None,
    length=float | None,
    notes={
        "start": "A place's id, or null for the user's position.",
        "end": "A place's id, or null for the trip's end.",
        "length": "In metres or the planar unit. It is null where there is no way.",
        "seconds": "The time on the way, if the distance implies one.",
        "geometry": "The positions along the way.",
    },
)
# A trip's times are local. JSON Schema's date-time would demand a zone.
StopTimes = _as_json(
    route.StopTimes,
    place=str,
    arrive=str | None,
    leave=str | None,
    closes=str | None,
    notes={
        "place": "The place's id.",
        "keywords": "The wishes that this stop serves.",
        "stay": "The minutes spent there.",
        **dict.fromkeys(("arrive", "leave"), "A local time, if the trip has `depart`."),
        "wait": "The minutes between arriving and the start of the stay.",
        "closes": "The local time at which the place closes, if that is known.",
        "hours": "Whether the place is known to be open during the stay.",
    },
)
End = _as_json(
    route.End,
    place=Place | None,
    notes={
        "position": _POSITION,
        "place": "The place there, if the end was given as one.",
        "is_start": "Whether the trip returns to its start.",
        "name": "The name of the place, street, address or town that was given.",
    },
)
Route = _as_json(
    route.Route,
    stops=list[str],
    legs=_list(Leg),
    length=float | None,
    timetable=_list(StopTimes),
    ways_home=_list(Leg),
    end=End | None,
    depart=str | None,
    finish=str | None,
    optional=("timetable", "ways_home", "end", "depart", "finish"),
    notes={
        "stops": "The places' ids, in visiting order.",
        "legs": "The way to each stop, and to the end. Several people meet at the first stop, which then has none.",
        "length": "The legs' total length.",
        "seconds": "The legs' total time.",
        "status": "`optimal` if the order is proved the best.",
        "timetable": "An entry for each stop of a trip.",
        "end": "Where a trip ends, if not at its last stop.",
        "depart": "The local time at which a trip begins.",
        "finish": "The local time at which a trip ends.",
        "ways_home": "From the last stop, for each of several people who go back to their start.",
    },
)
Answer = _as_json(
    results.Result,
    "Answer",
    parts=Parts | None,
    matches=_list(Match),
    unmatched=_list(Unmatched),
    people=_list(Visit),
    route=Route | None,
    alternatives="list[Answer]",
    query=dict[str, Any],
    understood=str | None,
    planner=None,
    statistics=None,
    notes={
        "cost": "The group's cost, of which less is better. It is null with `no_match`.",
        "route": "The group in its shortest visiting order, or in the trip's.",
        "query": "The wishes and options that were answered. Add a position to send it again.",
        "understood": "What a sentence asked for, if that is more than its keywords.",
    },
)
AnsweredRow: Any = create_model("AnsweredRow", __base__=Answer, id=(str | int | None, Field(description=_ROW_ID)))


class Card(BaseModel):
    address: str | None = Field(description="Its street, number and town.")
    near: str | None = Field(None, description="An address beside it, if it has no street of its own.")
    floor: str | None = Field(description="The floor that it is on.")
    website: str | None = Field(description="An `http` or `https` address.")
    phone: str | None = Field(description="Its first telephone number.")
    wheelchair: Literal["yes", "limited", "no"] | None = Field(
        description="Whether a wheelchair can enter, if the data tells."
    )


class DayHours(BaseModel):
    day: str = Field(description="The date, such as `2027-01-05`.")
    open: list[list[int]] = Field(description="The first and the last minute of each span. A night goes past 1,440.")
    state: Literal["open", "closed", "unknown"] = Field(description="At the time of the visit, or else now.")


_GUIDED: dict[str, Any] = {
    "hours": (list[DayHours | None], Field(description="For each stop, on the day of its visit.")),
    "ways_there": (_list(Leg), Field(description="To the first stop, for each of several people served.")),
    "files": (dict[str, Any], Field(description="This group as `gpx` or `geojson`, and as `ics` if it has times.")),
}
GuidedGroup: Any = create_model("GuidedGroup", __base__=Answer, **_GUIDED)
Guide: Any = create_model(
    "Guide",
    __base__=GuidedGroup,
    alternatives=(list[GuidedGroup], Field(description=Answer.model_fields["alternatives"].description)),
    kinds=(dict[str, dict[str, str]], Field(description="For each term and suggestion, its name by language.")),
    cards=(dict[str, Card], Field(description="By the place's id.")),
    version=(int, Field(description="As in `/api/health`.")),
    now=(str, Field(description="The local time at the first position.")),
)


class Parsed(BaseModel):
    query: dict[str, Any] = Field(description="The wishes and options. Add a position to send it as a search.")
    warnings: list[str] = Field(description="The words that were not used.")


class Located(BaseModel):
    position: list[float] = Field(description=_POSITION)
    name: str | None = Field(description="What the position is called, unless numbers were given.")
    about: str | None = Field(description=_ABOUT)


class Position(BaseModel):
    name: str = Field(description=_NAME)
    about: str = Field(description=_ABOUT)
    at: str = Field(description="What to give as a search's `at`: the name if that is enough, or else the position.")


class Refusal(BaseModel):
    detail: str = Field(description="What is wrong, and how to mend it.")
    choices: list[Position] = Field([], description="What a position that was refused may have meant.")
    gone: list[str] = Field([], description="The ids in the wishes of a guide that no place has.")


class FailedRow(BaseModel):
    id: str | int | None = Field(description=_ROW_ID)
    status: Literal["error"] = Field(description="Tells this row from an answer.")
    error: str = Field(description="Why the query was refused.")


class Results(BaseModel):
    results: list[AnsweredRow | FailedRow] = Field(description="One for each query, in their order.")


class Score(BaseModel):
    similarity: float = Field(description="From 0 to 1.")
    warnings: list[str] = Field(description="Sentences to show to the user.")


class Completions(BaseModel):
    completions: list[str] = Field(description="Labels of the data's terms, the commonest first.")
    replaces: str = Field(description="The end of the text, which a completion takes the place of.")


class Positions(BaseModel):
    positions: list[Position] = Field(description="The likeliest first.")


class Street(BaseModel):
    kind: Literal["main", "road", "lane", "path"] = Field(description="How large a street it is.")
    name: str | None = Field(description=_NAME)
    points: list[list[float]] = Field(description="The positions along it.")


class Name(BaseModel):
    name: str = Field(description=_NAME)
    position: list[float] = Field(description=_POSITION)


class Shape(BaseModel):
    kind: Literal["water", "park", "wood", "sand", "pier", "building", "river", "stream", "rail"] = Field(
        description="What it shows."
    )
    name: str | None = Field(description=_NAME)
    points: list[list[float]] = Field(
        description="A line for the last three kinds, or else a ring. A hole's is clockwise."
    )


class Landmark(Name):
    kind: Literal["sight", "park", "water", "station"] = Field(description="What sort of landmark it is.")


class Town(Name):
    reach: float = Field(description="Roughly how far it stretches from its centre, in metres.")
    credit: str | None = Field(description="To show with it, if it is not the data's own.")


class Backdrop(BaseModel):
    version: int = Field(description="As in `health`. A backdrop of an earlier version may show removed places.")
    shapes: list[Shape] = Field(description="Waters, parks, buildings and the like.")
    streets: list[Street] = Field(description="The streets in the box, thinned if they are many.")
    places: list[list[float]] = Field(description="The positions of the places, thinned if they are many.")
    names: list[Name] = Field(description="Of some of the places, if they are few or there are no streets.")
    landmarks: list[Landmark] = Field(description="The best known first.")
    towns: list[Town] = Field(description="The largest first.")


class Health(BaseModel):
    status: Literal["ok"] = Field(description="The server is running.")
    version: int = Field(description="How many batches of changes have been made.")


class Changed(BaseModel):
    version: int = Field(description="As in `/api/health`, after these changes.")
    saved: bool = Field(description="Whether the changes are on disk, and so outlast the server.")


class Tiles(BaseModel):
    url: str = Field(description="The address of a tile, with `{z}`, `{x}` and `{y}` to fill in.")
    credit: str = Field(description="To show with the tiles.")


class Info(BaseModel):
    places: int = Field(description="How many places the data has.")
    planar: bool = Field(description="Whether positions are x and y, and not latitude and longitude.")
    extent: list[list[float]] = Field(description="The least and the greatest coordinates.")
    start: list[float] = Field(description="A position among the places.")
    examples: list[str] = Field(description="Some labels of the data's terms.")
    area: str | None = Field(description="Up to three towns that have most of the places, such as `Tours, Blois`.")
    date: str | None = Field(description="The day that the data is from, such as `2019-04-21`, if it tells.")
    credit: str | None = Field(description="The data's credit, to show with it.")
    backends: dict[str, dict[str, str]] = Field(description="The names of each backend's parts.")
    page_backend: str = Field(description="The backend that the page begins with. It follows streets if one does.")
    comparable: dict[str, list[str]] = Field(description="For each backend, those that measure a cost as it does.")
    has_hours: bool = Field(description="Whether any place has opening hours.")
    wheelchair: dict[str, list[str]] | None = Field(description="The `where` for wheelchair access, if the data tells.")
    tiles: Tiles | None = Field(description="The map tiles that the operator chose, if any.")
    max_time: float = Field(description="The longest `time_limit` that a search may have, in seconds.")
    max_people: int = Field(description="The most people that a joint visit may have.")
