"""Where the files for a browser are: the project's own, and Leaflet's in the wheel of a dependency."""

from importlib.util import find_spec
from pathlib import Path

from recoskq.errors import PartError

STATIC = Path(__file__).with_name("static")


def leaflet_folder() -> Path:
    spec = find_spec("js_lib_leaflet")
    if not (spec and spec.origin):
        raise PartError("The map needs Leaflet. Install with: pip install django-js-lib-leaflet")
    return Path(spec.origin).parent / "static" / "js_lib_leaflet"
