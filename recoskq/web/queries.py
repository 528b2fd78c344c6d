"""What a request may hold, with its bounds. No field here can name a file, a model or a plugin."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from recoskq.errors import QueryError
from recoskq.limits import MAX_COORDINATE, MAX_KEYWORD_LENGTH, MAX_KEYWORDS

MAX_SENTENCE, MAX_TOP, MAX_PEOPLE, MAX_BATCH, MAX_FILTERS, MAX_CHANGES = 1_000, 20, 12, 100, 100, 1_000

_NO_NUL = r"^[^\x00]*$"

Text = Annotated[str, Field(max_length=MAX_KEYWORD_LENGTH, pattern=_NO_NUL)]
Texts = Annotated[list[Text], Field(max_length=MAX_FILTERS)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Ring = Annotated[list[Annotated[list[Coordinate], Field(min_length=2, max_length=3)]], Field(min_length=4)]
Rings = Annotated[list[Ring], Field(min_length=1)]
Keywords = Annotated[
    Annotated[str, Field(max_length=MAX_SENTENCE, pattern=_NO_NUL), Tag("sentence")]
    | Annotated[list[Text], Field(min_length=1, max_length=MAX_KEYWORDS), Tag("list")],
    Discriminator(lambda value: "sentence" if isinstance(value, str) else "list"),
    Field(description="A list of keywords, or one sentence to split.", examples=[["sushi", "art", "kids"]]),
]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _GeoJSON(Strict):
    model_config = ConfigDict(extra="ignore")


class Polygon(_GeoJSON):
    type: Literal["Polygon"]
    coordinates: Rings


class MultiPolygon(_GeoJSON):
    type: Literal["MultiPolygon"]
    coordinates: list[Rings] = Field(min_length=1)


class Feature(_GeoJSON):
    type: Literal["Feature"]
    geometry: Polygon | MultiPolygon = Field(discriminator="type")


Area = Annotated[
    Annotated[list[Coordinate], Field(min_length=4, max_length=4), Tag("box")]
    | Annotated[Polygon | MultiPolygon | Feature, Field(discriminator="type"), Tag("GeoJSON")],
    Discriminator(lambda value: "box" if isinstance(value, list) else "GeoJSON"),
]


class Position(Strict):
    lat: Coordinate | None = None
    lon: Coordinate | None = None
    x: Coordinate | None = Field(None, description="With `y`, in place of `lat` and `lon` on planar data.")
    y: Coordinate | None = None


class Asker(Position):
    keywords: Keywords
    at: Text | None = Field(None, description="In place of coordinates: a place's name or id, or `LAT,LON`.")

    @property
    def words(self) -> int:
        return len(self.keywords.replace(",", " ").split() if isinstance(self.keywords, str) else self.keywords)


class Options(Strict):
    """As `Engine.search` takes them. What is left out has the engine's default."""

    backend: Text | None = Field(None, description="One of the names in `/api/info`. Default: the first.")
    cost: Text | None = Field(None, examples=["type1", "type2", "type3", "type4:phi1=1,phi2=1"])
    weights: list[Annotated[float, Field(ge=0)]] | None = Field(None, min_length=3, max_length=3)
    scale: float | None = Field(None, gt=0)
    semantic: Literal["mean", "max", "pairwise"] | None = None
    min_similarity: float | None = Field(None, ge=0, le=1)
    top: int | None = Field(None, ge=1, le=MAX_TOP)
    diverse: bool | None = None
    time_limit: float | None = Field(None, ge=0, description="Seconds, up to `max_time` in `/api/info`.")
    radius: float | None = Field(None, ge=0)
    area: Area | None = Field(None, description="`[south, west, north, east]`, or a valid GeoJSON polygon.")
    where: dict[Text, Text | Texts | float | bool] | None = Field(None, max_length=8)
    exclude: Texts | None = None
    exclude_terms: Texts | None = None
    open_at: Text | None = Field(None, examples=["2027-01-02T19:30", "now"])
    unknown_hours: Literal["keep", "drop"] | None = None
    allow_far: bool | None = None

    def arguments(self) -> dict[str, Any]:
        """For the engine."""
        given = self.model_dump(exclude_none=True, exclude={"backend", "format", "alternative", "id"})
        if self.area is not None and not isinstance(self.area, list):
            _check_polygon(given["area"])
        return given


class Output(Strict):
    format: Literal["json", "geojson", "gpx", "csv"] = "json"
    alternative: int | None = Field(None, ge=0, lt=MAX_TOP, description="Only this group; 0 is the best.")


class Query(Options, Asker):
    pass


class Search(Output, Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"keywords": "sushi, art", "lat": 60.17, "lon": 24.94}]})


class Labelled(BaseModel):
    """Checked apart, so that a faulty row is still reported under its id."""

    model_config = ConfigDict(strict=True)
    id: Text | Annotated[int, Field(ge=-(2**53), le=2**53)] | None = None


class Row(Query):
    id: Any = None


class Batch(Strict):
    queries: list[Any] = Field(
        min_length=1,
        max_length=MAX_BATCH,
        description="Each is like a search's body, with an optional `id` and no `format` or `alternative`.",
        examples=[[{"id": "a", "keywords": ["sushi"], "lat": 60.17, "lon": 24.94}]],
    )


class Person(Asker):
    name: Text | None = None


class Group(Output, Options):
    people: list[Person] = Field(min_length=1, max_length=MAX_PEOPLE)
    at_least: int | None = Field(None, ge=1, le=MAX_PEOPLE)
    aggregate: Literal["max", "mean"] | None = None

    @property
    def words(self) -> int:
        return sum(person.words for person in self.people)


class Pair(Strict):
    keyword: Text
    term: Text
    backend: Text | None = None


class Add(Position):
    action: Literal["add"]
    id: Text
    terms: Texts
    name: Text | None = None
    attributes: dict[Text, Annotated[str, Field(max_length=2_000, pattern=_NO_NUL)]] | None = Field(
        None, max_length=MAX_FILTERS
    )


class Move(Position):
    action: Literal["move"]
    id: Text


class Retag(Strict):
    action: Literal["retag"]
    id: Text
    terms: Texts


class Remove(Strict):
    action: Literal["remove"]
    id: Text


class CloseStreet(Strict):
    action: Literal["close_street"]
    street: Text


class ReweightStreet(Strict):
    action: Literal["reweight_street"]
    street: Text
    factor: float = Field(gt=0)


Change = Annotated[Add | Move | Retag | Remove | CloseStreet | ReweightStreet, Field(discriminator="action")]


class Changes(Strict):
    changes: list[Change] = Field(min_length=1, max_length=MAX_CHANGES)


def _check_polygon(area: dict[str, Any]) -> None:
    """The engine would mend a polygon that crosses itself, in a time that the size of a request does not bound."""
    import shapely

    if not shapely.is_valid(shape := _shape(area.get("geometry", area))):
        raise QueryError(f"The area is not a valid polygon: {shapely.is_valid_reason(shape)}. Redraw it.")


def _shape(geometry: dict[str, Any]) -> Any:
    import shapely

    polygons = [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]
    flat = [[[position[:2] for position in ring] for ring in rings] for rings in polygons]
    return shapely.MultiPolygon([(rings[0], rings[1:]) for rings in flat])
