"""Middleware that refuses requests for unknown host names, and adds security headers to every response."""

import functools
import ipaddress
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recoskq.web.failures import refusal
from recoskq.web.settings import Settings

_UNKNOWN_HOST = "This server does not answer to that host name. Its operator can add it with --allow-host."


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._names = app, {"localhost", *map(_name, settings.allow_host)}
        self._is_known = functools.lru_cache(maxsize=64)(self._knows)
        policy = (
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; "
            f"form-action 'none'; img-src 'self' data: {settings.tile_origin}; "
            f"frame-ancestors 'self' {' '.join(settings.allow_origin)}"
        )
        self._headers = [
            (b"content-security-policy", policy.strip().encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"strict-origin"),
            (b"cache-control", b"no-cache"),
        ]

    def _knows(self, host: bytes) -> bool:
        """Whether the server answers to this Host header.

        In DNS rebinding, a stranger's page reaches a private server by pointing a name of its own at it. That cannot be
        done with an IP address, so all addresses are accepted.
        """
        try:
            name = _name(host.decode("ascii"))
            return bool("*" in self._names or name in self._names or ipaddress.ip_address(name))
        except ValueError:
            return False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *self._headers]
            await send(message)

        host = next((value for name, value in scope["headers"] if name == b"host"), b"localhost")
        app = self._app if self._is_known(host) else refusal(400, _UNKNOWN_HOST)
        return await app(scope, receive, send_with_headers)


def _name(host: str) -> str:
    return (urlsplit(host if "://" in host else f"//{host}").hostname or "").removesuffix(".")
