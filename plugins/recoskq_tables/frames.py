"""The data frames of pandas, GeoPandas and Polars."""

from collections.abc import Iterator
from typing import Any

from recoskq import DataError
from recoskq_tables.source import Batch, Source, distinct, sliced


def open_frame(frame: Any) -> Source:
    name = type(frame).__name__
    if hasattr(frame, "iloc"):
        geometry = getattr(frame, "active_geometry_name", None) if name == "GeoDataFrame" else None
        crs = frame.crs.to_string() if geometry and frame.crs else None
        return Source(name, "row", _pandas_batches(frame), crs, geometry)
    if not hasattr(frame, "lazy"):
        raise DataError(f"A {name} of {type(frame).__module__} cannot be read. Convert it to pandas or Polars.")
    return Source(name, "row", _polars_batches(frame.lazy().collect()))


def _pandas_batches(frame: Any) -> Iterator[Batch]:
    # An index that has a name holds data, as OSMnx's does.
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    for lines, rows, _ in sliced({"": frame.iloc}, len(frame)):
        columns = (
            series.to_numpy() if series.dtype == "float64" else series.astype(object).to_numpy(na_value=None).tolist()
            for _, series in rows[""].items()
        )
        yield Batch(lines, dict(zip(distinct(frame.columns), columns, strict=True)))


def _polars_batches(frame: Any) -> Iterator[Batch]:
    for lines, rows, _ in sliced({"": frame}, len(frame)):
        columns = (series.to_numpy() if series.dtype.is_float() else series.to_list() for series in rows[""])
        yield Batch(lines, dict(zip(distinct(frame.columns), columns, strict=True)))
