"""The files that a study writes."""

import csv
import json
from functools import partial
from pathlib import Path

from recoskq.evaluation.findings import Row
from recoskq.evaluation.output_folder import Folder
from recoskq.evaluation.results import Results
from recoskq.text import inert

# Each file, and the attribute of `Results` that it holds.
_TABLES = {"results.csv": "rows", **{f"{name}.csv": name for name in ("keywords", "summary", "comparisons", "scaling")}}
FILES = (*_TABLES, "run.json", "report.html")


def write_files(results: Results, folder: Folder) -> None:
    for name, attribute in _TABLES.items():
        if rows := getattr(results, attribute):
            folder.write(name, partial(_write_table, rows))
        else:
            folder.remove(name)
    folder.write("run.json", lambda path: path.write_text(json.dumps(results.record, indent=2) + "\n"))
    folder.write("report.html", lambda path: path.write_text(results.html(), "utf-8", "replace"))


def _write_table(rows: list[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows(map(inert, row.values()) for row in rows)
