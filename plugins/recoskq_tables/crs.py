"""Converts coordinates to degrees of WGS84."""

import re
from collections.abc import Mapping

import numpy as np

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_tables.optional_modules import extra
from recoskq_tables.positions import Floats, Mask

# WGS84 in its usual spellings, and ETRS89, which PROJ takes to be the same.
_DEGREES = re.compile(r"(.*(epsg|ogc)\b.*[:/])?(4326|4979|4258|crs84h?)|wgs ?84", re.IGNORECASE)

# Countries use a system somewhat beyond the area that it was made for: this many degrees.
_MARGIN = 2


def name_of(crs: object, path: str) -> str:
    return "WGS 84" if is_wgs84(crs) else Projection(crs, path).name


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
                f"{quoted(path)}: {quoted(crs)} is not a known coordinate system. Name one like --crs EPSG:25830, "
                "with --force-crs if the file declares its own."
            ) from None
        self.name: str = system.name
        self.takes_degrees: bool = system.is_geographic
        self._area = system.area_of_use.bounds if system.area_of_use else (-180, -90, 180, 90)

    def covers(self, found: Floats) -> Mask:
        """Which `(lat, lon)` lie where the system is used."""
        west, south, east, north = self._area
        width = east - west + 360 * (east < west) + 2 * _MARGIN
        with np.errstate(invalid="ignore"):
            eastward = (found[:, 1] - west + _MARGIN) % 360
        return np.asarray((eastward <= width) & (found[:, 0] >= south - _MARGIN) & (found[:, 0] <= north + _MARGIN))

    def __call__(self, grid: Floats) -> Floats:
        return np.column_stack(self._transformer.transform(grid[:, 1].tolist(), grid[:, 0].tolist())[::-1])
