"""Parquet files, and the data frames of pandas, GeoPandas and Polars."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recoskq import DataError
from recoskq.toolkit import TextFile, quoted
from recoskq_tables.optional_modules import extra
from recoskq_tables.overture import is_needed, is_overture
from recoskq_tables.source import BATCH, Batch, Source, distinct, sliced


def open_parquet(path: str) -> Source:
    arrow, parquet = (extra(module, "to read Parquet", path) for module in ("pyarrow", "pyarrow.parquet"))
    source = Source(path, "row", ())

    def batches() -> Iterator[Batch]:
        try:
            # Arrow would take a path such as s3://… to the network.
            with Path(path).expanduser().open("rb") as file:
                table = parquet.ParquetFile(file, pre_buffer=False)
                TextFile(path).check_unpacked(_unpacked_size(table.metadata))
                geo = json.loads((table.metadata.metadata or {}).get(b"geo", "{}"))
                source.geometry = geo.get("primary_column")
                # GeoParquet's positions are degrees unless it says otherwise.
                source.crs = geo.get("columns", {}).get(source.geometry, {}).get("crs", 4326) if geo else None
                first = 1
                for batch in table.iter_batches(BATCH, use_threads=False):
                    yield Batch(range(first, first + len(batch)), _columns_of(arrow.table(batch), arrow))
                    first += len(batch)
        except (arrow.ArrowException, json.JSONDecodeError, UnicodeError) as error:
            raise DataError(f"Cannot read {quoted(path)} as Parquet: {error} Check that the file is whole.") from None

    source.batches = batches()
    return source


def _unpacked_size(metadata: Any) -> int:
    """Parquet stores a run of equal values as one, so each row counts for at least the two numbers of a position."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return sum(max(group.total_byte_size, 16 * group.num_rows) for group in groups)


def _columns_of(table: Any, arrow: Any) -> dict[str, Any]:
    kinds = arrow.types
    while any(map(kinds.is_struct, table.schema.types)) and not _has_geojson(table.schema, kinds):
        table = table.flatten()
    columns, overture = {}, is_overture(table.column_names)
    for title, column in zip(distinct(table.column_names), table.columns, strict=True):
        if title.startswith("__index_level_") or (overture and not is_needed(title)):
            continue
        if kinds.is_float64(column.type) and not column.null_count:
            columns[title] = column.to_numpy()
        elif kinds.is_map(column.type):
            columns[title] = [(pairs and dict(pairs)) or None for pairs in column.to_pylist()]
        else:
            columns[title] = column.to_pylist()
    return columns


def _has_geojson(schema: Any, kinds: Any) -> bool:
    return any(kinds.is_struct(kind) and kind.get_field_index("coordinates") >= 0 for kind in schema.types)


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
