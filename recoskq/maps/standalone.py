"""An answer's map as one HTML document that needs no other file and no network."""

import base64
import hashlib
import html
import json
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from recoskq.geometry.metric import Metric
from recoskq.maps.assets import STATIC, joined_modules, leaflet_folder
from recoskq.maps.backdrop import Streets, backdrop
from recoskq.maps.guide import guide
from recoskq.results import Result
from recoskq.routes.route import coordinates
from recoskq.text import printable

# The backdrop reaches this many times the answer's size beyond it, and at least this many degrees of latitude.
_MARGIN, _LEAST_MARGIN = 1.0, 0.005

_streets = WeakKeyDictionary[Metric, Streets]()


def to_html(answer: Result, metric: Metric | None) -> str:
    """The answer's map as an HTML document. An unpickled answer has no metric, and so is drawn with no backdrop."""
    template, assets = _assets(leaflet_folder())
    data: dict[str, object] = {"answer": guide(answer), "planar": answer.planar}
    if metric:
        streets = _streets.setdefault(metric, Streets(metric))
        data["backdrop"] = backdrop(metric.places, streets, _surroundings(answer, metric))
    return template.format(
        title=html.escape(printable(", ".join(match.keyword for match in answer.matches) or "No match")),
        # Every "<" is escaped, so that no place's name can close the script element.
        data=json.dumps(data, separators=(",", ":"), check_circular=False).replace("<", "\\u003c"),
        **assets,
    )


@cache
def _assets(leaflet: Path) -> tuple[str, dict[str, str]]:
    """The document's template, and what fills it for every answer."""
    library = (leaflet / "leaflet.js").read_text("utf-8").partition("//# sourceMappingURL")[0]
    program = joined_modules("standalone.js")
    return (STATIC / "standalone.html").read_text("utf-8"), {
        "hashes": " ".join(map(_hash, (library, program))),
        "style": "".join(
            path.read_text("utf-8")
            for path in (leaflet / "leaflet.css", STATIC / "viewer.css", STATIC / "backdrop.css")
        ),
        "library": library,
        "program": program,
    }


def in_frame(document: str) -> str:
    """The document for a notebook. The sandbox keeps it apart from the notebook and from other answers."""
    return (
        '<iframe title="Map of the answer" sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
        'style="width:100%;height:520px;border:0" '
        f'srcdoc="{html.escape(document)}"></iframe>'
    )


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _surroundings(answer: Result, metric: Metric) -> list[float]:
    stops = [coordinates(place) for group in (answer, *answer.alternatives) for place in group.places]
    points = np.array([*answer.origins, *stops])
    if answer.planar:
        least = np.ptp(metric.places.extent, axis=0).max() / 20
    else:
        points[:, 1] -= np.round((points[:, 1] - points[0, 1]) / 360) * 360
        least = _LEAST_MARGIN / np.array([1.0, max(np.cos(np.radians(points[0, 0])), 0.1)])
    margin = np.maximum(np.ptp(points, axis=0).max() * _MARGIN, least)
    return [*(points.min(axis=0) - margin), *(points.max(axis=0) + margin)]
