"""The bundled cities, which `--data` takes by name."""

import gzip
import json
from pathlib import Path

import recoskq

CITIES = {"helsinki": Path(__file__).with_name("helsinki.json.gz")}


class CityReader:
    """A bundled city, by its name: helsinki."""

    def accepts(self, source: object) -> bool:
        return isinstance(source, str) and source.lower() in CITIES

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        if not self.accepts(source):
            raise recoskq.DataError(f"There is no bundled city {source!r}. Choose from: {', '.join(CITIES)}.")
        return recoskq.Places(**json.loads(gzip.decompress(CITIES[str(source).lower()].read_bytes())))


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"city": CityReader}
