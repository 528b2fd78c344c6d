"""One network from those of several sources, such as extracts that overlap."""

from collections.abc import Sequence

import numpy as np

from recoskq.toolkit import offsets_of
from recoskq_streets.network import Array, Network, packed_labels


def joined(parts: Sequence[Network]) -> Network:
    """Merge the networks. Nodes with the same id in OpenStreetMap become one. Unless all have ids, positions decide."""
    if len(parts) == 1:
        return parts[0]

    def stacked(name: str) -> Array:
        return np.concatenate([getattr(part, name) for part in parts])

    def filled(name: str, blank: float) -> Array:
        if not len(stacked(name)):
            return np.empty(0)
        return np.concatenate(
            [np.resize(c if len(c := getattr(part, name)) else blank, len(part.passes)) for part in parts]
        )

    def offsets(name: str) -> Array:
        return offsets_of(np.concatenate([np.diff(getattr(part, name)) for part in parts]))

    def shifted(name: str, counts: Sequence[int]) -> Array:
        return np.concatenate([getattr(part, name) + at for part, at in zip(parts, offsets_of(counts), strict=False)])

    positions, ids = stacked("positions"), stacked("node_ids")
    has_ids = len(ids) == len(positions)
    _, first, same = np.unique(ids if has_ids else positions @ (1, 1j), return_index=True, return_inverse=True)
    barriers = np.zeros(len(first), np.uint8)
    np.bitwise_or.at(barriers, same, stacked("barriers"))
    labels = [part.labels for part in parts]
    label_numbers, label_text = packed_labels(label for some in labels for label in some)
    network = Network(
        parts[0].planar,
        any(part.mapped for part in parts),
        positions[first],
        ids[first] if has_ids else ids[:0],
        barriers,
        offsets("offsets"),
        same[shifted("nodes", [len(part.positions) for part in parts])],
        stacked("passes"),
        stacked("speeds"),
        filled("weights", np.nan),
        filled("factors", 1.0),
        offsets("label_offsets"),
        label_numbers[shifted("label_numbers", list(map(len, labels)))],
        label_text,
    )
    return (_without_repeats(network) if has_ids else network).tidied()


def _without_repeats(network: Network) -> Network:
    """Keep one copy of each way that several extracts hold, with the change that any of them made to it."""
    ways, starts, stops = network.label_numbers[network.label_offsets[:-1]], network.offsets[:-1], network.offsets[1:]
    if len(network.factors):
        changed, of_way = network.factors != 1.0, np.ones(ways.max() + 1)
        of_way[ways[changed]] = network.factors[changed]
        network = network._replace(factors=of_way[ways])
    keys = np.stack([ways, stops - starts, *network.nodes[[starts, starts + 1, stops - 1]]], axis=1)
    return network.with_lines(np.sort(np.unique(keys, axis=0, return_index=True)[1]))
