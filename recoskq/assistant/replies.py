"""What the tools return. A field that has nothing to say is left out."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from recoskq.results import Status

_Id = Annotated[str, Field(description="For `describe_place`, for `at` and `end`, and a wish's `place` or `exclude`.")]
_Position = Annotated[str, Field(description="LAT,LON, or X,Y on planar data.")]
_Distance = Annotated[int | float | None, Field(description="The way there, in metres or the planar unit.")]
_Minutes = Annotated[int | None, Field(description="The minutes on the way.")]
_Warnings = Annotated[list[str], Field(description="What was assumed or could not be checked.")]
_Credit = Annotated[str | None, Field(description="Whom to credit for the data.")]
_LocalTime = Annotated[str | None, Field(description="The present day and time there.")]


class Card(BaseModel):
    name: str | None = Field(default=None, description="Its name, if it has one.")
    kinds: list[str] = Field(description="What kind of place it is.")
    address: str | None = Field(default=None, description="Its street address and town.")
    floor: str | None = Field(default=None, description="The floor that it is on.")
    wheelchair: str | None = Field(default=None, description="Whether a wheelchair can enter: yes, limited or no.")
    website: str | None = Field(default=None, description="Its web address.")
    phone: str | None = Field(default=None, description="Its telephone number.")


class Stop(Card):
    serves: list[str] = Field(description="The keywords that it is visited for.")
    fit: float | None = Field(default=None, description="How well it matches, from 0 to 1, if not fully.")
    quote: str | None = Field(default=None, description="The words of its description that show what was asked for.")
    unconfirmed: list[str] = Field(default=[], description="What was asked for, and the data does not show.")
    distance: _Distance = None
    minutes: _Minutes = None
    from_start: int | float | None = Field(
        default=None, description="Its distance from the position, unless it is the first."
    )
    arrive: str | None = Field(default=None, description="The local time of arrival, on a timed trip.")
    wait: int | None = Field(default=None, description="The minutes until it opens, or until it is time for the meal.")
    stay: int | None = Field(default=None, description="The minutes spent there, on a trip.")
    leave: str | None = Field(default=None, description="The local time of leaving, on a timed trip.")
    hours: str | None = Field(default=None, description="Its opening hours on the day of the visit, or else today.")
    closed_now: bool = Field(
        default=False, description="Whether it is closed at this moment, if no time was asked for."
    )
    attributes: dict[str, str] = Field(default={}, description="Those that `where` and `prefer` named.")
    id: _Id
    position: _Position


class End(BaseModel):
    name: str = Field(description="Where the trip ends.")
    distance: _Distance = None
    minutes: _Minutes = None
    arrive: str | None = Field(default=None, description="The local time of arrival, on a timed trip.")


class Unmatched(BaseModel):
    keyword: str = Field(description="The wish that got no place, or too few.")
    why: str = Field(description="The reason.")
    advice: str = Field(description="What to try next.")


class Person(BaseModel):
    name: str = Field(description="Who it is.")
    served: bool = Field(description="False for one who was left out under `at_least`.")
    distance: int | float | None = Field(default=None, description="Their own way to the first stop, where all meet.")
    minutes: _Minutes = None
    stops: list[int] = Field(default=[], description="The numbers of the stops that serve their wishes, from 1.")
    unmatched: list[str] = Field(default=[], description="Their keywords that got no place, or too few.")


class Group(BaseModel):
    status: Status = Field(description="`optimal`: no group is better. `approximate`: that is not proved.")
    unmatched: list[Unmatched] = Field(default=[], description="The wishes that are not met. Tell the visitor.")
    depart: str | None = Field(default=None, description="The local day and time at which a timed trip starts.")
    stops: list[Stop] = Field(
        default=[], description="The places in visiting order, each with the way from the one before."
    )
    end: End | None = Field(default=None, description="The last leg of a trip that has an end.")
    distance: int | float | None = Field(
        default=None, description="The whole way, in metres or the planar unit. For several people, their way together."
    )
    minutes: _Minutes = None
    people: list[Person] = Field(default=[], description="What each person gets.")


class Answer(Group):
    alternatives: list[Group] = Field(default=[], description="The next best groups, under `top`.")
    measured_along: str | None = Field(
        default=None, description="What the distances follow: streets or straight lines."
    )
    local_time: _LocalTime = None
    warnings: _Warnings = []
    query: dict[str, Any] = Field(
        default={}, description="How a sentence was read. Edit it, add the position and send it."
    )
    understood: str | None = Field(default=None, description="How the sentences of several people were read.")
    document: str | None = Field(default=None, description="The text of the file that `format` asked for.")
    credit: _Credit = None


class Position(BaseModel):
    name: str = Field(description="Its name.")
    about: str = Field(description="Its kind, its address, and its distance from a town's centre.")
    at: str = Field(description="What to give as a search's `at` or `end` to mean just this one.")


class Positions(BaseModel):
    positions: list[Position] = Field(description="The likeliest first.")
    warnings: _Warnings = []


class Kinds(BaseModel):
    places: int = Field(description="How many places the data has, or the keyword matches.")
    kinds: dict[str, int] = Field(description="How many are of each kind. A kind is a keyword, or an `exclude_terms`.")
    further_kinds: int = Field(default=0, description="How many kinds are past the limit.")
    attributes: dict[str, str] = Field(
        default={},
        description="For `where` and `prefer`: the share of these places that has each, and its usual values.",
    )
    advice: str | None = Field(default=None, description="What to try next, if the keyword matches nothing.")
    warnings: _Warnings = []


class Place(Card):
    where: str | None = Field(default=None, description="Its kind and its surroundings.")
    hours: list[str] = Field(default=[], description="Its opening hours on seven days, if the data has them.")
    local_time: _LocalTime = None
    attributes: dict[str, str] = Field(default={}, description="All that the data says of it. Long texts are cut.")
    id: _Id
    position: _Position
    warnings: _Warnings = []
    credit: _Credit = None
