"""What the data covers, so that an assistant neither asks it about another town nor passes on such an answer."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from recoskq.space import embed

# A position is outside the data if it is this many metres from the box around the places.
_MARGIN = 5_000


class Coverage:
    def __init__(self, facts: Mapping[str, Any]) -> None:
        """`facts` are those of `Backends.describe`."""
        self._planar, self._extent = facts["planar"], facts["extent"]
        area = f", mostly in {facts['area']}" if facts["area"] else ""
        date = f", as of {facts['date']}" if facts["date"] else ""
        low, high = ("{:.6g},{:.6g}".format(*corner) for corner in self._extent)
        axes = "X,Y on a plane" if self._planar else "LAT,LON"
        self.text = f"The data has {facts['places']:,} places{area}{date}. They lie between {low} and {high} ({axes})."

    def warnings_about(self, positions: Iterable[tuple[float, float]]) -> list[str]:
        warnings = []
        for lat, lon in () if self._planar else positions:
            nearest = np.clip((lat, lon), *self._extent).tolist()
            if math.dist(embed(lat, lon, False), embed(nearest[0], nearest[1], False)) > _MARGIN:
                warnings.append(f"The position {lat:.8g},{lon:.8g} is outside the data. {self.text}")
        return warnings
