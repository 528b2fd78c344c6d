"""JSON, JSON Lines, GeoJSON and SPARQL results, and the same held in Python's lists and dictionaries."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from recoskq import DataError
from recoskq.toolkit import listed, quoted
from recoskq_tables.cells import LISTS, is_geojson, parse_json
from recoskq_tables.source import BATCH, Batch, Source, batched, distinct, sliced, too_deep
from recoskq_tables.sparse import columns_of

# Where services put their records, beside other lists.
_RECORDS = ("features", "elements", "records", "results", "result", "data", "items", "places")

# GeoJSON sequences may put a record separator before each line.
_BLANK = " \t\r\n\x1e"


def open_json(path: str, lines: Iterator[str]) -> Source:
    numbered = ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip(_BLANK)))
    head = list(itertools.islice(numbered, 2))
    if len(head) == 2 and head[0][1].startswith("{") and head[0][1].endswith("}") and head[1][1].startswith("{"):
        return Source(path, "line", _line_batches(path, itertools.chain(head, numbered)))
    # The blank lines are put back, so that an error's line is the file's.
    ends = [0, *(number for number, _ in head)]
    begun = "".join("\n" * (number - end - 1) + text + "\n" for end, (number, text) in zip(ends, head, strict=False))
    document = _parsed(path, "".join(itertools.chain([begun], lines)).rstrip(), 1)
    return open_document(path, document if isinstance(document, list | dict) else [document])


def _parsed(path: str, text: str, first_line: int) -> Any:
    try:
        return parse_json(text)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        line, cause = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise DataError(f"{quoted(path)}, line {line}: this is not JSON ({cause}). Check that it is whole.") from None


def _line_batches(path: str, numbered: Iterator[tuple[int, str]]) -> Iterator[Batch]:
    while some := list(itertools.islice(numbered, BATCH)):
        lines, texts = zip(*some, strict=True)
        try:
            records = parse_json(f"[{','.join(texts)}]")
        except (ValueError, RecursionError):
            records = []
        if len(records) != len(lines):
            records = [_parsed(path, text, line) for line, text in some]
        yield _batch(path, lines, records)


def open_document(name: str, document: Any) -> Source:
    if (bindings := _sparql_bindings(document)) is not None:
        return Source(name, "record", batched(list(map(_bound_values, bindings))))
    crs = None
    while isinstance(document, Mapping):
        crs = crs or _crs_of(document)
        inner = _inner(name, document)
        if inner is None:
            return Source(name, "record", _single(name, document), crs)
        document = inner
    records = document
    batches = (_batch(name, lines, columns[""]) for lines, columns, _ in sliced({"": records}, len(records)))
    is_features = bool(records) and isinstance(records[0], Mapping) and records[0].get("type") == "Feature"
    return Source(name, "feature" if is_features else "record", batches, crs)


def _sparql_bindings(document: Any) -> list[Mapping[str, Any]] | None:
    match document:
        case {"results": {"bindings": [*bindings]}} if all(isinstance(each, Mapping) for each in bindings):
            return bindings
    return None


def _bound_values(binding: Mapping[str, Any]) -> dict[str, Any]:
    """Each variable's text, without the type and the language that SPARQL gives beside it."""
    return {variable: term.get("value") if isinstance(term, Mapping) else term for variable, term in binding.items()}


def _inner(name: str, document: Mapping[Any, Any]) -> Any:
    """The member that holds the records, if one does."""
    if document.get("type") == "FeatureCollection":
        return features if isinstance(features := document.get("features"), list | tuple) else []
    if document.get("type") == "Feature" or any(isinstance(value, float) for value in document.values()):
        keys = [key for key in _RECORDS if _holds_records(document.get(key))]
    else:
        keys = [key for key, value in document.items() if _holds_records(value)]
        keys = [key for key in _RECORDS if key in keys][:1] or keys
    if len(keys) > 1:
        raise DataError(f"{quoted(name)} holds several lists of records: {listed(map(quoted, keys))}. Keep one.")
    return document[keys[0]] if keys else None


def _holds_records(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(_holds_records(inner) for inner in value.values() if not isinstance(inner, Mapping))
    return isinstance(value, list | tuple) and bool(value) and isinstance(value[0], Mapping)


def _single(name: str, document: Mapping[Any, Any]) -> Iterable[Batch]:
    """An object of columns, as data frames write them, or of records by their ids, or one record."""
    values = list(document.values())
    if values and all(isinstance(value, LISTS) and len(value) == len(values[0]) for value in values):
        return sliced(dict(zip(distinct(document), map(list, values), strict=True)), len(values[0]))
    if values and all(isinstance(value, Mapping) for value in values):
        if all(str(key).isdigit() for key in values[0]):
            rows: dict[Any, dict[str, Any]] = defaultdict(dict)
            for title, column in zip(distinct(document), values, strict=True):
                for row, cell in column.items():
                    rows[row][title] = cell
            return batched(list(rows.values()))
        return batched([{"id": id_, **record} for id_, record in document.items()])
    return [_batch(name, [1], [document])]


def _crs_of(document: Mapping[Any, Any]) -> object:
    """What GeoJSON declared before 2016, or what Esri's JSON does. A link is never followed."""
    declared = document.get("crs") or document.get("spatialReference")
    if not isinstance(declared, Mapping):
        return declared if isinstance(declared, str) else None
    members = declared["properties"] if isinstance(declared.get("properties"), Mapping) else declared
    return next(filter(None, map(members.get, ("name", "code", "latestWkid", "wkid", "wkt", "href"))), None)


def _batch(name: str, lines: Sequence[int], records: Sequence[Any]) -> Batch:
    if set(map(type, records)) != {dict}:
        for line, record in zip(lines, records, strict=True):
            if not isinstance(record, Mapping):
                raise DataError(
                    f"{quoted(name)}: record {line} is {quoted(record)}. Each must be an object, "
                    'such as {"lat": 60.17, "lon": 24.94, "keywords": ["cafe"]}.'
                )
    columns = columns_of(records)
    kind = records[0].get("type")
    if kind == "Feature" or (kind is None and any(map(is_geojson, columns.get("geometry", ())[:9]))):
        # A feature's properties come before its own members, so that their id is the one that counts.
        wrapped = {"properties": columns.pop("properties")} if "properties" in columns else {}
        columns = wrapped | {title: cells for title, cells in columns.items() if title not in ("type", "bbox")}
    elif kind in ("node", "way", "relation"):
        columns["element"] = columns.pop("type")
    return Batch(lines, columns)
