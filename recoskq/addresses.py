"""Sources that are a server's address, and so may hold a password."""

import os
import re

_ADDRESS = re.compile(r"\s*([\w+:.-]{2,}://|(PG:)?\s*\w+\s*=)", re.IGNORECASE)

# People do not escape the marks in a password, so it runs to the last @ before the options. A path has only one slash
# left after the scheme. A port with options after it is no password. The last branch keeps the search linear.
_IN_URL = re.compile(
    r"(?<=\w\w)(:/+[^:/?]*):(?!\d+(?:/[^?@]*)?\?\w+=)(?:(.*?)(?=@[^@?]*(?:\?\w+=|\??$))|(.*)(?=@)|.*)", re.DOTALL
)

# Where such a value ends cannot be told if it was quoted wrongly, so all that follows goes with it.
_IN_OPTION = re.compile(r"((?:password|passwd|pwd|client_secret|scram_\w{6}_key)\s*=).*", re.IGNORECASE | re.DOTALL)


def is_address(source: object) -> bool:
    """Whether the source is a URL, or settings such as `host=… dbname=…`, and not a file."""
    return isinstance(source, str) and bool(_ADDRESS.match(source)) and not os.path.exists(source)


def split_password(url: str) -> tuple[str, str | None]:
    """The URL without the password that follows its user's name, and that password as it was written."""
    found = _IN_URL.search(url)
    if not found or found.lastindex == 1:
        return url, None
    return url[: found.end(1)] + url[found.end() :], found[2] or found[3] or ""


def without_passwords(text: str) -> str:
    """The text with stars in place of the password of each address in it."""
    text = _IN_URL.sub(lambda found: found[0] if found.lastindex == 1 else f"{found[1]}:***", text)
    return _IN_OPTION.sub(r"\1***", text)


def public_name(source: object) -> object:
    """What may be saved of a source: of an address, only the name of its database. Any other source is unchanged."""
    if not (isinstance(source, str) and is_address(source)):
        return source
    found = re.search(r"\bdbname\s*=\s*'?([\w.-]+)|://[^/?]*/([\w.-]+)(?:\?|$)", without_passwords(source))
    return found[1] or found[2] if found else "database"
