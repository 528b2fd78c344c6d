"""Arrow's tables: any stream of them, and the files of Parquet and of Arrow itself."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recoskq import DataError
from recoskq.toolkit import TextFile, quoted
from recoskq_tables.geoarrow import shape_columns, shapes_of
from recoskq_tables.optional_modules import extra
from recoskq_tables.overture import is_needed, is_overture
from recoskq_tables.source import BATCH, Batch, Source, distinct


def open_stream(stream: object, name: str) -> Source:
    """Any object with Arrow's `__arrow_c_stream__`."""
    arrow = extra("pyarrow", "to read an Arrow stream", name)
    source = Source(name, "row", ())

    def batches() -> Iterator[Batch]:
        try:
            reader = arrow.RecordBatchReader.from_stream(stream)
            yield from _batches(source, reader.schema, reader, arrow)
        except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise DataError(f"Cannot read {quoted(name)}: {str(error).splitlines()[0]}") from None

    source.batches = batches()
    return source


def open_file(path: str, is_parquet: bool) -> Source:
    form = "Parquet" if is_parquet else "Arrow"
    arrow = extra("pyarrow", f"to read {form}", path)
    source = Source(path, "row", ())

    def batches() -> Iterator[Batch]:
        # Arrow would take a path such as s3://… to the network.
        with Path(path).expanduser().open("rb") as file:
            try:
                schema, parts = _parquet(path, file) if is_parquet else _ipc(path, file, arrow)
                yield from _batches(source, schema, parts, arrow)
            except DataError:
                raise
            except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
                raise DataError(
                    f"Cannot read {quoted(path)} as {form}: {error} Check that the file is whole."
                ) from None

    source.batches = batches()
    return source


def _parquet(path: str, file: Any) -> tuple[Any, Iterable[Any]]:
    table = extra("pyarrow.parquet", "to read Parquet", path).ParquetFile(file, pre_buffer=False)
    groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
    # Parquet stores a run of equal values as one, so each row counts for at least the two numbers of a position.
    TextFile(path).check_unpacked(sum(max(group.total_byte_size, 16 * group.num_rows) for group in groups))
    return table.schema_arrow.with_metadata(table.metadata.metadata or {}), table.iter_batches(BATCH, use_threads=False)


def _ipc(path: str, file: Any, arrow: Any) -> tuple[Any, Iterable[Any]]:
    is_stream = not file.peek(6).startswith(b"ARROW1")
    reader = arrow.ipc.open_stream(file) if is_stream else arrow.ipc.open_file(file)

    def parts() -> Iterator[Any]:
        size = 0
        for part in reader if is_stream else map(reader.get_batch, range(reader.num_record_batches)):
            # Arrow trusts a file's offsets, and would read outside its memory if they were damaged.
            part.validate(full=True)
            size += max(part.nbytes, 16 * len(part))
            TextFile(path).check_unpacked(size)
            yield part

    return reader.schema, parts()


def _batches(source: Source, schema: Any, parts: Iterable[Any], arrow: Any) -> Iterator[Batch]:
    """The rows in batches. The source learns what the schema declares of their shapes."""
    geo = json.loads((schema.metadata or {}).get(b"geo", "{}"))
    shapes = shape_columns(schema, geo)
    source.geometry = geo.get("primary_column")
    source.shapes = {title: column.crs for title, column in shapes.items()}
    encodings, first = {title: column.encoding for title, column in shapes.items()}, 1
    for table in _evened(parts, arrow):
        yield Batch(range(first, first + len(table)), _columns_of(table, encodings, arrow))
        first += len(table)


def _evened(parts: Iterable[Any], arrow: Any) -> Iterator[Any]:
    """Tables of `BATCH` rows. A stream may come in parts of any size, and columns are judged by the first few."""
    waiting, count = [], 0
    for part in parts:
        waiting.append(part)
        if (count := count + len(part)) >= BATCH:
            table, whole = arrow.Table.from_batches(waiting), count - count % BATCH
            yield from (table.slice(start, BATCH) for start in range(0, whole, BATCH))
            waiting, count = table.slice(whole).to_batches(), count - whole
    if count:
        yield arrow.Table.from_batches(waiting)


def _columns_of(table: Any, encodings: dict[str, str], arrow: Any) -> dict[str, Any]:
    kinds, titles = arrow.types, distinct(table.column_names)
    shapes = {title: shapes_of(table.column(titles.index(title)), form) for title, form in encodings.items()}
    table = table.select([number for number, title in enumerate(titles) if title not in shapes])
    while any(map(kinds.is_struct, table.schema.types)) and not _has_geojson(table.schema, kinds):
        table = table.flatten()
    overture = is_overture([*table.column_names, *shapes])
    return {
        title: _cells(column, arrow)
        for title, column in zip(distinct(table.column_names), table.columns, strict=True)
        if not (title.startswith("__index_level_") or (overture and not is_needed(title)))
    } | shapes


def _cells(column: Any, arrow: Any) -> Any:
    kinds = arrow.types
    if kinds.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if kinds.is_float32(column.type):
        # Widened as a number, a single-precision 4.1 would read 4.099999904632568.
        column = column.cast("string").cast("float64")
    if kinds.is_float64(column.type) and not column.null_count:
        return column.to_numpy()
    if kinds.is_map(column.type):
        return [(pairs and dict(pairs)) or None for pairs in column.to_pylist()]
    return column.to_pylist()


def _has_geojson(schema: Any, kinds: Any) -> bool:
    return any(kinds.is_struct(kind) and kind.get_field_index("coordinates") >= 0 for kind in schema.types)
