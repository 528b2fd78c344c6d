"""The kit for readers."""

import tempfile
from pathlib import Path
from typing import ClassVar

from recoskq.engine import Engine
from recoskq.errors import DataError
from recoskq.places import Place
from recoskq.testing.kit import Kit, require


class ReaderKit(Kit):
    """Set `source` to a sample that the reader takes, as a `Path` if it is a file, and `count` to its places."""

    kind = "reader"
    source: ClassVar[object]
    count: ClassVar[int]
    planar: ClassVar[bool] = False

    def _engine(self, source: object) -> Engine:
        return Engine(source, planar=self.planar, reader=self.make(), similarity="exact", plugins=self.plugins)

    def _places(self) -> list[Place]:
        places = self._engine(self.source).places
        return [places[row] for row in range(len(places))]

    def test_it_accepts_its_source_and_not_just_anything(self) -> None:
        require(self.make().accepts(self.source), f"It does not accept {self.source!r}.")
        for other in (object(), None, 3, "", "no such file.unheard-of"):
            require(not self.make().accepts(other), f"It accepts {other!r}.")

    def test_it_reads_every_place_the_same_way_twice(self) -> None:
        places = self._places()
        require(len(places) == self.count, f"It read {len(places)} places, not {self.count}.")
        require(places == self._places(), "It read other places the second time.")

    def test_its_places_can_be_found(self) -> None:
        place = next(place for place in self._places() if place.terms)
        answer = self._engine(self.source).search(place.terms[:1], at=place.id)
        require(answer.matches and answer.matches[0].distance < 1e-6, f"A search at {place} does not find it.")

    def test_a_missing_empty_or_garbled_file_is_a_data_error(self) -> None:
        name = self.source.name if isinstance(self.source, Path) else "sample"
        for content in (None, b"", bytes(range(256)) * 8):
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, name)
                if content is not None:
                    file.write_bytes(content)
                try:
                    self._engine(file)
                except DataError:
                    continue
                raise AssertionError(f"It read places from a file that holds {content!r:.30}.")
