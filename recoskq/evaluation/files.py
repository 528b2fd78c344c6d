"""The files that a study writes."""

import csv
import json
from collections.abc import Callable
from pathlib import Path

from recoskq.evaluation.folder import Folder
from recoskq.evaluation.results import Results, Row
from recoskq.exports.rows import _inert as inert


def _write_table(rows: list[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([list(rows[0])] if rows else [])
        writer.writerows(map(inert, row.values()) for row in rows)


FILES: dict[str, Callable[[Results, Path], object]] = {
    "results.csv": lambda results, path: _write_table(results.rows, path),
    "keywords.csv": lambda results, path: _write_table(results.keywords, path),
    "summary.csv": lambda results, path: _write_table(results.summary, path),
    "comparisons.csv": lambda results, path: _write_table(results.comparisons, path),
    "scaling.csv": lambda results, path: _write_table(results.scaling, path),
    "run.json": lambda results, path: path.write_text(json.dumps(results.record, indent=2) + "\n"),
    "report.html": lambda results, path: path.write_text(results.html(), "utf-8", "replace"),
}


def write_files(results: Results, folder: Folder) -> None:
    for name, write in FILES.items():
        folder.write(name, lambda path, write=write: write(results, path))  # type: ignore[misc]
