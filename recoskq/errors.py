"""The errors that a user can cause. Each names the bad value and the fix."""

from collections.abc import Iterable, Sequence

from recoskq.addresses import without_passwords


class RecoskqError(Exception):
    """The base of every error that a user can cause."""


class QueryError(RecoskqError, ValueError):
    """A query's keywords, position or options cannot be used."""


class PositionError(QueryError):
    """A position cannot be used as it is written. Each of the `choices` has a `name`, words `about` it, and an `at`."""

    def __init__(self, message: str, choices: Sequence[dict[str, str]] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


class DataError(RecoskqError, ValueError):
    """A source of places or queries cannot be read."""


class SpecError(RecoskqError, ValueError):
    """A spec is malformed, or names an unknown part or option."""


class PartError(RecoskqError):
    """A part cannot load, cannot serve this request, or broke its protocol."""


def quoted(value: object) -> str:
    """The value as a message shows it: escaped, without any password, and without its middle if it is long."""
    try:
        text = repr(without_passwords(value)) if isinstance(value, str) else without_passwords(repr(value))
    except (RecursionError, ValueError):
        # Python will not spell out a number of thousands of digits, or a list that is nested as deep.
        return f"<a huge {type(value).__name__}>"
    return text if len(text) <= 80 else f"{text[:37]}...{text[-40:]}"


def listed(values: Iterable[object], most: int = 12) -> str:
    """The values between commas, with a count in place of those past `most`."""
    texts = [str(value) for value in values]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
