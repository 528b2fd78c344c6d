"""The kit for readers."""

import logging
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from recoskq.data.places import Places
from recoskq.data.sources import load
from recoskq.engine import Engine
from recoskq.errors import DataError, cause, quoted
from recoskq.testing.kit import Kit, require

_NUMBER = re.compile(rb"-?\d+(\.\d+)?")


class ReaderKit(Kit):
    """Checks what a reader accepts, the places that it gives, and that it loses no row in silence.

    Set `source` to a sample that the reader takes, as a `Path` if it is a file, and `count` to its places. Optional:
    `position`, the `(lat, lon)` or `(x, y)` of one of them; and `flawed`, a source with a row that is no place. From a
    text file the kit makes flawed ones itself.
    """

    kind = "reader"
    source: ClassVar[object]
    count: ClassVar[int]
    planar: ClassVar[bool] = False
    position: ClassVar[tuple[float, float] | None] = None
    flawed: ClassVar[object] = None

    def _read(self, source: object, reader: Any = None) -> Places:
        return load(source, planar=self.planar, reader=reader or self.make(), plugins=self.plugins)

    def _content(self) -> bytes:
        return self.source.read_bytes() if isinstance(self.source, Path) and self.source.is_file() else b""

    @contextmanager
    def _file(self, content: bytes | None, name: str = "") -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, name or (self.source.name if isinstance(self.source, Path) else "sample"))
            if content is not None:
                file.write_bytes(content)
            yield file

    def _attempt(self, source: object, what: str) -> Places | None:
        """The places of a bad source, or None if the reader refuses it as it should."""
        try:
            self.make().accepts(source)
            return self._read(source)
        except DataError:
            return None
        except Exception as error:
            raise AssertionError(
                f"On {what} it raised {cause(error)}. Raise recoskq.DataError, with the fault and the fix."
            ) from error

    def _silent(self, source: object, what: str) -> Places | None:
        """The places of a bad source, if the reader neither refuses it nor tells the user."""
        heard, logs = BufferingHandler(1 << 30), (logging.getLogger(), logging.getLogger("recoskq"))
        heard.setLevel(logging.WARNING)
        for log in logs:
            log.addHandler(heard)
        try:
            places = self._attempt(source, what)
        finally:
            for log in logs:
                log.removeHandler(heard)
        return None if heard.buffer else places

    def test_it_accepts_its_source_and_not_just_anything(self) -> None:
        reader = self.make()
        require(reader.accepts(self.source), f"It does not accept {quoted(self.source)}.")
        if isinstance(self.source, Path):
            require(reader.accepts(str(self.source)), "It must also accept a path as a string, as commands give it.")
        with self._file(b"Some notes.\n", "notes.unheard-of") as notes:
            files = [] if getattr(reader, "fallback", False) else [notes, str(notes)]
            for other in (object(), None, 3, "", "no such file.unheard-of", *files):
                try:
                    accepted = reader.accepts(other)
                except Exception as error:
                    raise AssertionError(
                        f"accepts({other!r}) raised {cause(error)}. It is asked about every source: return False."
                    ) from error
                require(not accepted, f"It accepts {other!r}, and so would take sources from other readers.")

    def test_it_reads_every_place_the_same_way_twice(self) -> None:
        reader = self.make()
        places = list(self._read(self.source, reader))
        require(len(places) == self.count, f"It read {len(places)} places, not {self.count}.")
        again = self._read(str(self.source) if isinstance(self.source, Path) else self.source, reader)
        require(places == list(again), "It read other places the second time.")

    def test_its_places_can_be_found(self) -> None:
        places = self._read(self.source)
        require(
            self.position is None or np.isclose(places.positions, self.position, 0, 1e-6).all(axis=1).any(),
            f"No place is at {self.position}; the first is at {places.positions[0].tolist()}. Are the axes swapped?",
        )
        place = next(place for place in places if place.terms)
        answer = Engine(places, similarity="exact").search(place.terms[:1], at=place.id)
        require(answer.matches and answer.matches[0].distance < 1e-6, f"A search at {place} does not find it.")

    def test_a_missing_empty_or_garbled_file_is_a_data_error(self) -> None:
        for what, content in (("a missing", None), ("an empty", b""), ("a garbled", bytes(range(256)) * 8)):
            with self._file(content) as file:
                require(self._attempt(file, f"{what} file") is None, f"It read places from {what} file.")

    def test_a_file_that_is_cut_short_does_not_crash_it(self) -> None:
        content = self._content()
        for size in range(0, len(content), len(content) // 5 + 1):
            with self._file(content[:size]) as file:
                self._attempt(file, f"the first {size} bytes of its source")

    def test_it_loses_no_place_in_silence(self) -> None:
        fix = "Raise recoskq.DataError, or tell the user with report.skip of recoskq.Intake."
        if self.flawed is not None:
            silent = self._silent(self.flawed, "the flawed source")
            require(silent is None, f"It read the flawed source and said nothing. {fix}")
        content, positions = self._content(), self._read(self.source).positions
        coordinates = set(positions.ravel().tolist())
        numbers = [] if b"\0" in content else _NUMBER.finditer(content)
        for number in [number for number in numbers if float(number[0]) in coordinates][-4:]:
            what = f"its source with 'oops' in place of {number[0].decode()}"
            with self._file(content[: number.start()] + b"oops" + content[number.end() :]) as file:
                silent = self._silent(file, what)
                whole = silent is None or np.array_equal(silent.positions, positions)
                require(whole, f"On {what}, it dropped or moved a place and said nothing. {fix}")
