"""The bundled cities, which `--data` takes by name."""

from pathlib import Path

import recoskq
from recoskq import toolkit

CITIES = {"helsinki": Path(__file__).with_name("helsinki.recoskq")}


class CityReader:
    """A bundled city, by its name: helsinki."""

    prepared = True

    def accepts(self, source: object) -> bool:
        return isinstance(source, str) and source.lower() in CITIES

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        if not self.accepts(source):
            shown = toolkit.quoted(source)
            raise recoskq.DataError(f"There is no bundled city {shown}. Choose from: {', '.join(CITIES)}.")
        return toolkit.open_index(CITIES[str(source).lower()])


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"city": CityReader}
