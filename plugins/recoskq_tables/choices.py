"""The options that both readers have."""

from collections.abc import Sequence
from dataclasses import dataclass

from recoskq import DataError, SpecError, fold
from recoskq.toolkit import listed, quoted


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user says about a source. Whatever is left out is worked out from the source."""

    lat_column: str | None = None
    lon_column: str | None = None
    position_column: str | None = None
    axis_order: str | None = None
    id_column: str | None = None
    name_column: str | None = None
    keywords_column: str | Sequence[str] = ()
    text_column: str | Sequence[str] = ()
    description_column: str | None = None
    hours_column: str | None = None
    wheelchair_column: str | None = None
    separators: str = ";,|/"
    crs: str | int | None = None
    force_crs: bool = False
    encoding: str | None = None
    credit: str | None = None

    def __post_init__(self) -> None:
        if self.axis_order not in (None, "lat,lon", "lon,lat"):
            raise SpecError(f"The axis order {quoted(self.axis_order)} must be lat,lon or lon,lat.")
        if self.position_column and (self.lat_column or self.lon_column):
            raise SpecError("Give either --position-column, or --lat-column and --lon-column.")
        if self.force_crs and not self.crs:
            raise SpecError("--force-crs needs a system. Add one, like --crs EPSG:25830.")

    def named(self, role: str) -> list[str] | None:
        """The columns that the user gave a role. An empty title gives it none."""
        titles = each_of(getattr(self, f"{role}_column", None))
        return list(filter(None, titles)) if titles else None


def chosen(path: str, names: list[str], wanted: str | None, what: str = "layer") -> str:
    """The layer or the sheet that the user means."""
    same = [name for name in names if wanted is not None and fold(name) == fold(wanted)]
    if same:
        return wanted if wanted in same else same[0]
    raise unchosen(path, f"several {what}s" if wanted is None else f"no {what} {quoted(wanted)}", names, what)


def unchosen(path: str, problem: str, names: list[str], what: str) -> DataError:
    return DataError(f"{quoted(path)} has {problem}. Choose some with --{what}: {listed(map(quoted, names))}.")


def each_of(given: object) -> list[str]:
    """The values of an option that may be repeated."""
    return list(map(str, given if isinstance(given, list | tuple) else [] if given is None else [given]))
