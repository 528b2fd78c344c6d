"""Finds the streets for some places: among their own annexes, or in a file."""

import math
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from recoskq import Annex, DataError, PartError, Places, Registry, SpecError, toolkit
from recoskq.toolkit import listed, quoted
from recoskq_streets.distance import StreetDistance
from recoskq_streets.drawing import Drawing
from recoskq_streets.joining import joined
from recoskq_streets.network import ANNEX, MODES, Network
from recoskq_streets.prepared_network import PreparedNetwork

# How far from its street a position may be, in metres.
_FARTHEST = 500.0

_FIX = "Name an OpenStreetMap extract, a GraphML file or an edge list: --distance network:file=streets.osm.pbf."


class Streets:
    def __init__(self, mode: str, file: str | os.PathLike[str] | None, snap: float | None, parts: Registry) -> None:
        if mode not in MODES:
            raise SpecError(f"The distance 'network' has no mode {quoted(mode)}. Choose from: {listed(MODES)}.")
        if snap is not None and not 0.0 < snap < math.inf:
            raise SpecError(f"snap={snap} is how far a position may be from its street. Give a number above 0.")
        self._mode, self._file, self._snap, self._parts = mode, file, snap, parts

    def prepare(self, places: Places) -> StreetDistance:
        shown = "The data" if self._file is None else quoted(os.fspath(self._file))
        networks = _networks(places.annexes) if self._file is None else self._read(os.fspath(self._file), places)
        networks = [network for network in networks if len(network.passes)]
        if not networks:
            raise PartError(f"{shown} has no streets, which the distance 'network' needs. {_FIX}")
        if any(network.planar != places.planar for network in networks):
            kinds = ("geographic", "planar")
            raise PartError(
                f"{shown} has {kinds[not places.planar]} streets, but the places are {kinds[places.planar]}. "
                "Give both the same kind of positions."
            )
        network = joined(networks)
        prepared = PreparedNetwork(network, MODES.index(self._mode))
        if not len(prepared.tree.points):
            raise PartError(f"{shown} has no street to {self._mode} on. Choose another mode, or other streets. {_FIX}")
        # A plane has no unit, so there the network's own size says what is far.
        farthest = self._snap or (math.hypot(*np.ptp(network.positions, axis=0)) if network.planar else _FARTHEST)
        return StreetDistance(
            prepared, float(farthest), network.factors if len(network.factors) else np.ones(len(network.passes))
        )

    def drawing(self, annexes: Iterable[Annex]) -> Drawing:
        """The streets among these annexes, for a map. It has all of them, whatever the mode."""
        return Drawing(_networks(annexes))

    def _read(self, file: str, places: Places) -> list[Network]:
        path = Path(file).expanduser()
        try:
            if toolkit.is_index(path) or path.suffix.lower() == ".recoskq":
                return _networks(toolkit.open_index(path).annexes)
            if ".graphml" in map(str.lower, path.suffixes):
                from recoskq_streets.graphml import read_graphml

                return [read_graphml(file, places.planar)]
            if (city := self._parts.create("reader", "city")).accepts(file):
                return _networks(city.read(file, False).annexes)
            if (osm := self._parts.create("reader", "osm")).accepts(file):
                return _networks([osm.streets(file)])
            from recoskq_streets.edge_list import read_edge_list

            return [read_edge_list(file, places)]
        except OSError as error:
            raise DataError(
                f"Cannot read {quoted(file)}: {error.strerror or error}. Check the path and the file."
            ) from None


def _networks(annexes: Iterable[Annex]) -> list[Network]:
    return [Network.from_arrays(annex.arrays) for annex in annexes if annex.kind == ANNEX]
