"""What the operator of a server chooses."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

from recoskq.data.container import check_target
from recoskq.errors import PartError, SpecError, listed, quoted
from recoskq.query.options import Options

OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

_ORIGIN = re.compile(r"https?://[\w.:\[\]{}-]+", re.ASCII)
_TOKEN = re.compile(r"[!-~]{16,}")


def require_server() -> None:
    if missing := [module for module in ("fastapi", "uvicorn") if find_spec(module) is None]:
        raise PartError(f'The server needs {listed(missing)}. Install with: pip install ".[serve]"')


@dataclass(frozen=True, kw_only=True)
class Settings:
    max_time: float = 5.0  # the largest `time_limit` that a request may give
    scale: float | None = None  # for requests that give none
    allow_host: Sequence[str] = ()  # the names by which the server is reached, besides localhost and addresses
    allow_origin: Sequence[str] = ()  # the sites whose pages may call the API, or frame the page
    tiles: str | None = OPENSTREETMAP  # offered on the page, and loaded only if its user asks
    tiles_credit: str = "© OpenStreetMap contributors"
    token: str | None = field(default=None, repr=False)  # turns changes on
    save: str | os.PathLike[str] | None = None  # a saved index to write after each batch of changes

    def __post_init__(self) -> None:
        Options(scale=self.scale)
        if not 0 < self.max_time < math.inf:
            raise SpecError(f"max_time={self.max_time} must be a number of seconds above 0.")
        for name in ("allow_host", "allow_origin"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])
        for origin in self.allow_origin:
            if origin != "*" and not _ORIGIN.fullmatch(origin):
                raise SpecError(f"The origin {quoted(origin)} must be like https://example.org, with no path, or *.")
        if self.tiles is not None and not (_ORIGIN.match(self.tiles) and "{z}" in self.tiles):
            raise SpecError(f"The tiles {quoted(self.tiles)} must be an address like {OPENSTREETMAP}, or none.")
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise SpecError("The token must have 16 or more ASCII characters and no space. Try: openssl rand -hex 16")
        if self.save is not None:
            if self.token is None:
                raise SpecError("--save keeps changes, which are off. Add --allow-changes, or leave it out.")
            check_target(self.save)

    @property
    def tile_origin(self) -> str:
        """The origin of the map tiles, as a content security policy names it."""
        found = _ORIGIN.match(self.tiles or "")
        return re.sub(r"[\w-]*\{s\}[\w-]*", "*", found[0]) if found else ""
