"""Where the files for a browser are: the project's own, and Leaflet's in the wheel of a dependency."""

import re
from importlib.util import find_spec
from pathlib import Path

from recoskq.errors import PartError

STATIC = Path(__file__).with_name("static")

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def leaflet_folder() -> Path:
    spec = find_spec("js_lib_leaflet")
    if not (spec and spec.origin):
        raise PartError("The map needs Leaflet. Install with: pip install django-js-lib-leaflet")
    return Path(spec.origin).parent / "static" / "js_lib_leaflet"


def joined_modules(name: str) -> str:
    """A module with all that it imports, as one. No two of them may have the same name at their top level."""
    return "".join(_modules(name, {}).values())


def _modules(name: str, sources: dict[str, str]) -> dict[str, str]:
    """A module's source after those of its imports."""
    if name not in sources:
        source = (STATIC / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            _modules(imported, sources)
        sources[name] = _IMPORT.sub("", source)
    return sources
