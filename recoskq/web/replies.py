"""The shapes of responses, for the OpenAPI document. Responses are not checked against them as they are sent."""

from typing import Literal

from pydantic import BaseModel, Field


class Refusal(BaseModel):
    detail: str


class Place(BaseModel):
    id: str
    name: str | None
    lat: float | None = None
    lon: float | None = None
    x: float | None = None
    y: float | None = None
    terms: list[str]
    attributes: dict[str, str]


class Match(BaseModel):
    keyword: str
    term: str
    similarity: float
    how: str
    distance: float
    place: Place
    hours: Literal["open", "unknown"] | None


class Unmatched(BaseModel):
    keyword: str
    reason: Literal["unknown", "absent", "filtered", "unreachable"]
    suggestions: list[str]


class Parts(BaseModel):
    reach: float | None
    spread: float | None
    semantic: float


class Leg(BaseModel):
    start: str | None
    end: str
    length: float | None
    seconds: float | None
    geometry: list[list[float]]


class Route(BaseModel):
    stops: list[str]
    length: float | None
    seconds: float | None
    legs: list[Leg]


class Visit(BaseModel):
    name: str
    position: dict[str, float]
    served: bool
    distance: float | None
    matches: list[Match]
    unmatched: list[Unmatched]


class Answer(BaseModel):
    status: Literal["optimal", "approximate", "no_match"]
    cost: float | None
    lower_bound: float | None
    parts: Parts | None
    matches: list[Match]
    unmatched: list[Unmatched]
    route: Route | None
    people: list[Visit]
    alternatives: list["Answer"]
    warnings: list[str]
    credit: str | None
    origins: list[list[float]] = Field([], description="Where the user is, or each person served. Not on alternatives.")


class AnsweredRow(Answer):
    id: str | int | None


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


class Street(BaseModel):
    kind: Literal["main", "road", "lane", "path"]
    name: str | None
    points: list[list[float]]


class Backdrop(BaseModel):
    streets: list[Street]
    places: list[list[float]]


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
    credit: str | None
    backends: dict[str, dict[str, str]] = Field(description="The names of each backend's parts.")
    tiles: Tiles | None
    max_time: float
    max_people: int
