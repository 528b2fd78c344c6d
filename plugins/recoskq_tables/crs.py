"""Converts coordinates to degrees of WGS84."""

import re
from collections.abc import Mapping

import numpy as np

from recoskq import DataError, quoted
from recoskq_tables.formats import extra
from recoskq_tables.positions import Floats

# WGS84 in its usual spellings, and ETRS89, which PROJ takes to be the same.
_DEGREES = re.compile(r"(.*(epsg|ogc)\b.*[:/])?(4326|4979|4258|crs84h?)|wgs ?84", re.IGNORECASE)


def is_wgs84(crs: object) -> bool:
    if isinstance(crs, Mapping) and isinstance(name := crs.get("id"), Mapping):
        crs = f"{name.get('authority')}:{name.get('code')}"
    return bool(_DEGREES.fullmatch(str(crs).strip()))


class Projection:
    """Converts `(y, x)` in a coordinate system to `(lat, lon)`."""

    def __init__(self, crs: object, path: str) -> None:
        pyproj = extra("pyproj", "to convert its coordinates", path)
        try:
            system = pyproj.CRS.from_user_input(crs)
            self._transformer = pyproj.Transformer.from_crs(system, 4326, always_xy=True)
        except pyproj.exceptions.ProjError:
            raise DataError(
                f"{quoted(path)}: {quoted(crs)} is not a known coordinate system. Name one like --crs EPSG:25830."
            ) from None
        self.name: str = system.name
        self.takes_degrees: bool = system.is_geographic

    def __call__(self, grid: Floats) -> Floats:
        return np.column_stack(self._transformer.transform(grid[:, 1].tolist(), grid[:, 0].tolist())[::-1])
