"""The pairs of files in which the data sets of spatial keyword research circulate.

`NAME-loc` has an id and two coordinates on each line, and `NAME-doc` an id and its keywords. Neither has a header.
"""

import csv
import itertools
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import recoskq
from recoskq.toolkit import quoted

_NAME = re.compile(r"(?P<stem>.*-)(?P<half>loc|doc)(?P<ending>(\.txt|\.csv)?(\.gz|\.bz2|\.xz)?)", re.IGNORECASE)
_AFTER_THE_ID = re.compile(r"\s*[^,;\s]+ *([,;\t]|(?<= )(?=\S))")
_OTHER_HALF = str.maketrans("lLdD", "dDlL")
_BATCH = 1 << 15


@dataclass(frozen=True, kw_only=True)
class LocDocReader:
    """A pair of files NAME-loc and NAME-doc, of positions and of keywords. Name either."""

    axis_order: str = "lat,lon"
    encoding: str | None = None
    credit: str | None = None

    def __post_init__(self) -> None:
        if self.axis_order not in ("lat,lon", "lon,lat"):
            raise recoskq.SpecError(f"The axis order {quoted(self.axis_order)} must be lat,lon or lon,lat.")

    def accepts(self, source: object) -> bool:
        if not (pair := _pair(source)) or not os.path.isfile(os.path.expanduser(str(source))):
            return False
        # A lone file with an ending may be any table.
        return all(map(os.path.isfile, pair)) or pair[0].name.lower().endswith("-loc")

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        if not (pair := _pair(source)):
            raise recoskq.DataError(
                f"{quoted(str(source))} is no half of a pair. Name the files NAME-loc and NAME-doc."
            )
        for file in (file for file in pair if not os.path.isfile(file)):
            raise recoskq.DataError(
                f"There is no file {quoted(str(file))}. Keep the -loc and -doc files in one folder."
            )
        keywords: dict[str, str] = {}
        for _, (id_, *words) in self._rows(pair[1]):
            # One string a place takes a fraction of the memory of a list.
            keywords[id_] = "\0".join([keywords[id_], *words] if id_ in keywords else words)
        intake, placed = recoskq.Intake(str(pair[0]), planar=planar), set[str]()
        places = self._places(pair, keywords, placed, intake.report, planar)
        while batch := list(itertools.islice(places, _BATCH)):
            lines, ids, positions = zip(*batch, strict=True)
            terms = [keywords[id_].strip("\0").split("\0") for id_ in ids]
            intake.add(positions, terms, ids=ids, lines=lines)
        unplaced = [f"id {id_}" for id_ in keywords if id_ not in placed]
        intake.report.skip(f"only in {quoted(pair[1].name)}", *unplaced)
        # Nothing in the files says whether the numbers are degrees, so the user is told.
        axes = ["x,y" if planar else self.axis_order]
        intake.report.columns, intake.report.guessed = {"position": axes, "terms": [pair[1].name]}, not planar
        return intake.finish(credit=self.credit)

    def _places(
        self,
        pair: tuple[Path, Path],
        keywords: dict[str, str],
        placed: set[str],
        report: "recoskq.Report",
        planar: bool,
    ) -> Iterator[tuple[int, str, tuple[float, ...]]]:
        """Each usable line's number, id and position. Every id in the -loc file is added to `placed`."""
        order = -1 if self.axis_order == "lon,lat" and not planar else 1
        for line, (id_, *numbers) in self._rows(pair[0]):
            placed.add(id_)
            if not (position := _position(numbers, planar)):
                report.skip("not an id and two coordinates", line)
            elif not keywords.get(id_):
                report.skip(f"no keywords in {quoted(pair[1].name)}", f"id {id_}")
            else:
                yield line, id_, position[::order]

    def _rows(self, file: Path) -> Iterator[tuple[int, list[str]]]:
        """The number and the cells of each line that has any. The mark after the ids separates them."""
        from recoskq.toolkit import TextFile

        text = TextFile(file, self.encoding)
        marks = [found[1] or " " for line in text.head if (found := _AFTER_THE_ID.match(line))]
        rows = csv.reader(text.lines(), delimiter=max(marks, key=marks.count, default=","), strict=True)
        try:
            for row in rows:
                if cells := list(filter(None, map(str.strip, row))):
                    yield rows.line_num, cells
        except csv.Error as error:
            raise recoskq.DataError(f"{text.shown}, line {rows.line_num}: {error}. Correct the line.") from None


def _position(cells: list[str], planar: bool) -> tuple[float, float] | None:
    if len(cells) != 2:
        return None
    try:
        first, second = float(cells[0]), float(cells[1])
    except ValueError:
        from recoskq.toolkit import read_coordinate

        numbers = (read_coordinate(cell, degrees=not planar, among="\n".join(cells)) for cell in cells)
        first, second = (math.nan if number is None else number for number in numbers)
    return (first, second) if math.isfinite(first + second) else None


def _pair(source: object) -> tuple[Path, Path] | None:
    """The file of positions and that of keywords, if the source is named like either."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(os.path.expanduser(source))
    if not (name := _NAME.fullmatch(path.name)):
        return None
    other = path.with_name(name["stem"] + name["half"].translate(_OTHER_HALF) + name["ending"])
    return (path, other) if name["half"].lower() == "loc" else (other, path)
