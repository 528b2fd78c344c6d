"""CSV files: rows of cells below a header."""

import functools
import re
from collections.abc import Iterable, Iterator

from recoskq import DataError
from recoskq.toolkit import Delimited, Header, Rows, TextFile
from recoskq_tables.cells import Text
from recoskq_tables.choices import Choices
from recoskq_tables.records import open_json
from recoskq_tables.source import BATCH, Batch, Source, distinct
from recoskq_tables.titles import header_fit, key_of

_JSON = re.compile(r'[\s\x1e]*(\{\s*["}]|\[\s*[{\[\]])')
_JSON_NAME = re.compile(r"\.(geo|nd)?jsonl?(\.\w+)?$", re.IGNORECASE)


def open_text(path: str, choices: Choices) -> Source:
    """CSV or JSON, which portals also serve under other names."""
    file = TextFile(path, choices.encoding)
    beginning = "".join(line[:1000] for line in file.head).strip()
    if _JSON.match(beginning) or (beginning and _JSON_NAME.search(path)):
        return open_json(path, file.lines())
    table = Delimited(file, functools.partial(header_fit, choices=choices))
    header = table.header
    if not header.fit:
        raise DataError(
            f"{table.shown} {table.beginning}. It needs a header that names its columns, such as lat, lon and "
            "keywords. Name others with --lat-column, --lon-column and --keywords-column."
        )
    lists_last = key_of(header.titles[-1]) in ("keywords", *map(key_of, choices.named("keywords") or ()))
    source = Source(path, "line", ())

    def batches() -> Iterator[Batch]:
        yield from titled(header, table.batches(BATCH, len(header.titles) - 1 if lists_last else None))
        if not choices.encoding and not (file.encoding or "utf").startswith("utf"):
            source.notes.append(f"read as {file.encoding}. If accents look wrong, name the encoding with --encoding.")

    source.batches = batches()
    return source


def titled(header: Header, batches: Iterable[Rows]) -> Iterator[Batch]:
    titles = distinct(header.titles)
    for lines, columns, faults in batches:
        yield Batch(lines, dict(zip(titles, map(Text, columns), strict=True)), faults)
