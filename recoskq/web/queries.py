"""What a request may hold, with its bounds. No field here can name a file, a model or a plugin."""

import json
import math
from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag, create_model

from recoskq.errors import QueryError
from recoskq.limits import MAX_COORDINATE, MAX_KEYWORD_LENGTH, MAX_KEYWORDS
from recoskq.query import options, values, wish
from recoskq.query.declaration import Option, options_in
from recoskq.query.where import Where, conditions_in

MAX_SENTENCE, MAX_TOP, MAX_PEOPLE, MAX_BATCH, MAX_FILTERS, MAX_CHANGES = 1_000, 20, 12, 100, 100, 1_000

# In all of a request. A sentence's "no chains" names every chain of a city, and its query must be able to come back.
MAX_EXCLUDED = 3_000

_TIGHTER = {"top": MAX_TOP}
_REMARKS = {
    "time_limit": " The server's operator sets the largest.",
    "area": " A box is a list of four numbers, and a polygon is valid GeoJSON.",
    "where": ' Written as an object: `{"wheelchair": ["yes", "limited"], "rating": ">=4.5"}`.',
}

_NO_NUL = r"^[^\x00]*$"

Text = Annotated[str, Field(max_length=MAX_KEYWORD_LENGTH, pattern=_NO_NUL)]
Texts = Annotated[list[Text], Field(max_length=MAX_FILTERS)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
# As in Python, one text may stand for a list of one.
_ONE_OR_SEVERAL = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
# One text may hold several conditions, and each counts against the limit.
_ONE_EACH = AfterValidator(lambda texts: [each for text in texts for each in conditions_in(text)])
Conditions = Annotated[
    Annotated[dict[Text, Text | Texts | int | float | bool], Field(max_length=8), Tag("object")]
    | Annotated[list[Text], Field(max_length=8), _ONE_EACH, Field(max_length=8), Tag("list")],
    Discriminator(lambda value: "list" if isinstance(value, list) else "object"),
]
Ring = Annotated[list[Annotated[list[Coordinate], Field(min_length=2, max_length=3)]], Field(min_length=4)]
Rings = Annotated[list[Ring], Field(min_length=1)]

_Backend = Annotated[Text | None, Field(description="The name of one of the server's backends. Default: the first.")]
_Id = Annotated[Text, Field(description="The id of the place.")]
_Terms = Annotated[Texts, Field(description="All the terms that the place is to have, such as `amenity=cafe`.")]
_Street = Annotated[Text, Field(description="The name or the id of the street.")]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _GeoJSON(Strict):
    model_config = ConfigDict(extra="ignore")


class Polygon(_GeoJSON):
    type: Literal["Polygon"] = Field(description="The GeoJSON type.")
    coordinates: Rings = Field(description="The outer ring, then any holes. Longitude comes first.")


class MultiPolygon(_GeoJSON):
    type: Literal["MultiPolygon"] = Field(description="The GeoJSON type.")
    coordinates: list[Rings] = Field(min_length=1, description="The coordinates of each polygon.")


class Feature(_GeoJSON):
    type: Literal["Feature"] = Field(description="The GeoJSON type.")
    geometry: Polygon | MultiPolygon = Field(discriminator="type", description="The area's shape.")


Area = Annotated[
    Annotated[list[Coordinate], Field(min_length=4, max_length=4), Tag("box")]
    | Annotated[Polygon | MultiPolygon | Feature, Field(discriminator="type"), Tag("GeoJSON")],
    Discriminator(lambda value: "box" if isinstance(value, list) else "GeoJSON"),
]


def _type_of(option: Option) -> Any:
    """The JSON type of an option's kind of value, within the server's limits."""
    match option.value:
        case values.Flag():
            return bool
        case values.Whole(least, most):
            return Annotated[int, Field(ge=least, le=min(most, _TIGHTER.get(option.name, most)))]
        case values.Number(least, most):
            return Annotated[float, Field(ge=least, le=None if most == math.inf else most)]
        case values.Choice(choices):
            return Literal[choices]
        case values.Weights():
            return Annotated[list[Annotated[float, Field(ge=0)]], Field(min_length=3, max_length=3)]
        case values.Region():
            return Area
        case values.Spot():
            return Annotated[
                Annotated[Text, Tag("text")]
                | Annotated[list[Coordinate], Field(min_length=2, max_length=2), Tag("pair")],
                Discriminator(lambda value: "pair" if isinstance(value, list) else "text"),
            ]
        case values.Texts() if option.name == "exclude":
            return Annotated[list[Text], Field(max_length=MAX_EXCLUDED), _ONE_OR_SEVERAL]
        case values.Texts():
            return Annotated[Texts, _ONE_OR_SEVERAL]
        case Where():
            return Annotated[Conditions, _ONE_OR_SEVERAL]
    return Text


def _model_of(kind: type, name: str, leaving: Collection[str] = ()) -> Any:
    """A model with the options that a class declares. None, like a field that is left out, stands for the default."""
    fields: dict[str, Any] = {
        option.name: (_type_of(option) | None, Field(None, description=_described(option)))
        for option in options_in(kind).values()
        if option.name not in leaving
    }
    return create_model(name, __base__=Strict, **fields)


def _described(option: Option) -> str:
    default = "" if option.default is None else f" Default: {json.dumps(option.default)}."
    return option.help + default + _REMARKS.get(option.name, "")


Position = _model_of(options.Position, "Position", leaving=["at"])


class Wish(_model_of(wish.Wish, "WishFields")):  # type: ignore[misc]
    """A keyword with a count, filters of its own, a preference or a pinned place."""

    keyword: Text = Field(description="What is wanted, such as `museum`.")


_Listed = Annotated[
    Annotated[Text, Tag("text")] | Annotated[Wish, Tag("wish")],
    Discriminator(lambda value: "wish" if isinstance(value, dict | Wish) else "text"),
]
Keywords = Annotated[
    Annotated[str, Field(max_length=MAX_SENTENCE, pattern=_NO_NUL), Tag("sentence")]
    | Annotated[list[_Listed], Field(min_length=1, max_length=MAX_KEYWORDS), Tag("list")],
    Discriminator(lambda value: "sentence" if isinstance(value, str) else "list"),
    Field(
        description="What the visitor wants: a list of keywords and wishes, or one sentence in their own words.",
        examples=[["sushi", {"keyword": "museum", "count": 2}]],
    ),
]


class Asker(_model_of(options.Position, "AnyPosition")):  # type: ignore[misc]
    """The fields that a query and a person in a group both have: wishes and a position."""

    keywords: Keywords

    @property
    def words(self) -> int:
        return len(self.keywords.replace(",", " ").split() if isinstance(self.keywords, str) else self.keywords)


class Options(_model_of(options.Options, "SearchOptions")):  # type: ignore[misc]
    """The options of `Engine.search`, and the backend to ask."""

    backend: _Backend = None

    def arguments(self) -> dict[str, Any]:
        """The request as keyword arguments for the engine's search."""
        given: dict[str, Any] = self.model_dump(exclude_none=True, exclude={"backend", "format", "alternative", "id"})
        if self.area is not None and not isinstance(self.area, list):
            _check_polygon(given["area"])
        wishes = [
            wish for asker in given.get("people", [given]) for wish in asker["keywords"] if isinstance(wish, dict)
        ]
        if (count := sum(len(each.get("exclude", ())) for each in (given, *wishes))) > MAX_EXCLUDED:
            raise QueryError(f"The request excludes {count:,} places, past the limit of {MAX_EXCLUDED:,}. Drop some.")
        return given


class Output(Strict):
    format: Literal["json", "geojson", "gpx", "csv", "ics"] = Field("json", description="The form of the reply.")
    alternative: int | None = Field(None, ge=0, lt=MAX_TOP, description="Only this group; 0 is the best.")


class Query(Options, Asker):
    pass


class Search(Output, Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"keywords": "sushi, art", "lat": 60.17, "lon": 24.94}]})


class Labelled(BaseModel):
    """A batch row's id alone. It is checked first, so that a faulty row is still reported under its id."""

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
    name: Text | None = Field(None, description="What the answer calls this person.")


class Group(Output, Options, _model_of(options.GroupOptions, "GroupOptions")):  # type: ignore[misc]
    people: list[Person] = Field(min_length=1, max_length=MAX_PEOPLE, description="Those who go together.")

    @property
    def words(self) -> int:
        return sum(person.words for person in self.people)


class Sentence(Strict):
    sentence: str = Field(max_length=MAX_SENTENCE, pattern=_NO_NUL, description="What the visitor wrote.")
    backend: _Backend = None


class Pair(Strict):
    keyword: Text = Field(description="What a visitor might ask for, such as `lunch`.")
    term: Text = Field(description="What a place might be, such as `restaurant`.")
    backend: _Backend = None


class Add(Position):  # type: ignore[misc,valid-type]
    action: Literal["add"] = Field(description="Add a place.")
    id: _Id
    terms: _Terms
    name: Text | None = Field(None, description="The name of the place.")
    attributes: dict[Text, Annotated[str, Field(max_length=2_000, pattern=_NO_NUL)]] | None = Field(
        None, max_length=MAX_FILTERS, description="What else is known of it, such as `opening_hours`."
    )


class Move(Position):  # type: ignore[misc,valid-type]
    action: Literal["move"] = Field(description="Give a place a new position.")
    id: _Id


class Retag(Strict):
    action: Literal["retag"] = Field(description="Replace a place's terms.")
    id: _Id
    terms: _Terms


class Remove(Strict):
    action: Literal["remove"] = Field(description="Remove a place.")
    id: _Id


class CloseStreet(Strict):
    action: Literal["close_street"] = Field(description="Keep routes off a street.")
    street: _Street


class ReweightStreet(Strict):
    action: Literal["reweight_street"] = Field(description="Make a street count as longer or shorter.")
    street: _Street
    factor: float = Field(gt=0, description="It counts as this many times its own length. 1 restores it.")


Change = Annotated[Add | Move | Retag | Remove | CloseStreet | ReweightStreet, Field(discriminator="action")]


class Changes(Strict):
    changes: list[Change] = Field(min_length=1, max_length=MAX_CHANGES, description="They are made in this order.")


def _check_polygon(area: dict[str, Any]) -> None:
    """Refuse a polygon that crosses itself. The engine would mend it, but even a small one can take very long."""
    import shapely

    if not shapely.is_valid(shape := _shape(area.get("geometry", area))):
        raise QueryError(f"The area is not a valid polygon: {shapely.is_valid_reason(shape)}. Redraw it.")


def _shape(geometry: dict[str, Any]) -> Any:
    import shapely

    polygons = [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]
    flat = [[[position[:2] for position in ring] for ring in rings] for rings in polygons]
    return shapely.MultiPolygon([(rings[0], rings[1:]) for rings in flat])
