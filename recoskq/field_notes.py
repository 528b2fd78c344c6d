"""What a record's fields mean is written once, in the comment beside each. The manual and the HTTP API show it."""

import contextlib
import inspect
import re

_COMMENTED = re.compile(r"^    ([a-z]\w*)(?::| =) .*?  # (?!type:|noqa)(.*)", re.MULTILINE)


def field_notes(record: type) -> dict[str, str]:
    """Each field's comment as a sentence. There are none if the source is not installed."""
    source = ""
    with contextlib.suppress(OSError):
        source = "".join(inspect.getsource(each) for each in record.__mro__ if each.__module__.startswith("recoskq"))
    return {name: f"{comment[0].upper()}{comment[1:]}." for name, comment in _COMMENTED.findall(source)}
