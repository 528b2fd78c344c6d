"""Chooses the columns that hold the positions."""

from typing import Any

import numpy as np

from recoskq.toolkit import listed, quoted
from recoskq_tables.crs import is_wgs84
from recoskq_tables.positions import coordinates, holds_positions, holds_shapes, in_degrees
from recoskq_tables.sample import Sample
from recoskq_tables.titles import key_of, names_axes, ranked

# Degrees within this of each other, about 5 km, are one position.
_SAME = 0.05

# What databases call a table's main shapes.
_MAIN_SHAPES = ("geom", "geometry", "the geom", "wkb geometry", "geog")


def position_columns(sample: Sample, planar: bool) -> tuple[list[str], bool]:
    """One column, or two with the northward axis first, and whether those are called x and y."""
    if single := sample.named("position"):
        return single, False
    if sample.named("lat") or sample.named("lon"):
        if pair := _pair(sample, "lat", "lon") or _pair(sample, "y", "x"):
            return pair, False
        raise sample.error(f"needs both --lat-column and --lon-column. {sample.listing()}")
    if sample.source.geometry in sample.columns:
        return [sample.source.geometry], False
    if typed := _typed_as_shapes(sample):
        return typed, False
    if holds_shapes(sample.values.get("geometry", [])) and sample.source.unit == "feature":
        return ["geometry"], False
    if (planar or (sample.source.crs and not is_wgs84(sample.source.crs))) and (pair := _pair(sample, "y", "x")):
        return pair, True
    if pair := _pair(sample, "lat", "lon"):
        return _against_rivals(sample, pair)
    return _without_degrees(sample)


def _typed_as_shapes(sample: Sample) -> list[str]:
    """The column that a database keeps shapes in. One that is empty gives way to latitudes and longitudes."""
    typed = [title for title in sample.source.shapes if title in sample.columns]
    filled = [title for title in typed if holds_shapes(sample.values[title])]
    main = [title for title in filled if key_of(title) in _MAIN_SHAPES]
    return sample.only("position", [main, filled, [] if names_axes(sample.titles, sample.choices) else typed])


def _against_rivals(sample: Sample, pair: list[str]) -> tuple[list[str], bool]:
    """Latitude and longitude, unless other columns place the rows elsewhere, or only those can be used."""
    grid = [title for axis in "yx" for title in next(filter(None, ranked(axis, sample.titles)), [])[:1]]
    own = _numbers(sample, pair)
    # Breite and Länge are also a width and a length, which have few decimals.
    are_sizes = "breite" in key_of(pair[0]).split() and np.allclose(own, own.round(2), 0, 1e-9, equal_nan=True)
    rivals = [title for title in _holding(sample) if title not in pair] if are_sizes else []
    if len(grid) == 2:
        other = _numbers(sample, grid)
        if sample.choices.crs and (are_sizes or not in_degrees(own).any()):
            return _pair(sample, "y", "x"), True
        both = in_degrees(own) & in_degrees(other) & (other != other.round()).all(axis=1)
        apart = np.abs(np.sort(own[both]) - np.sort(other[both])).max(axis=1) > _SAME
        if are_sizes or apart.sum() > len(apart) / 2:
            rivals = grid
    if rivals:
        raise sample.error(
            f"has positions in {listed(map(quoted, pair))} and others in {listed(map(quoted, rivals))}. "
            "Choose with --lat-column and --lon-column, or --position-column."
        )
    return pair, False


def _numbers(sample: Sample, pair: list[str]) -> Any:
    return coordinates([sample.columns[title] for title in pair], degrees=True)


def _holding(sample: Sample) -> list[str]:
    return [title for title in sample.titles if holds_positions(sample.values[title])]


def _without_degrees(sample: Sample) -> tuple[list[str], bool]:
    # Whoever names a projection means the projected columns.
    if sample.choices.crs and not is_wgs84(sample.choices.crs) and (pair := _pair(sample, "y", "x")):
        return pair, True
    holding = _holding(sample)
    shapes = [title for title in holding if holds_shapes(sample.values[title])]
    if single := sample.only("position", [*ranked("position", holding), shapes]):
        return single, False
    if pair := _pair(sample, "y", "x"):
        return pair, True
    if pair := _pair(sample, "lat", "lon", titles=list(sample.columns)):
        return pair, False
    raise sample.error(
        f"has no positions. Name their columns with --lat-column and --lon-column, or --position-column. "
        f"{sample.listing()}"
    )


def _pair(sample: Sample, north: str, east: str, titles: list[str] | None = None) -> list[str]:
    """The columns of two axes. One that the user named counts for its axis."""
    northward, eastward = (
        [named] if (named := sample.named(role)) else ranked(axis, titles or sample.titles)
        for role, axis in (("lat", north), ("lon", east))
    )
    if not (any(northward) and any(eastward)):
        return []
    return sample.only(north, northward, "lat") + sample.only(east, eastward, "lon")
