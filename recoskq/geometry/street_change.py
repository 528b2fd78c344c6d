"""A change to the streets that a distance follows."""

from typing import NamedTuple


class StreetChange(NamedTuple):
    """`street` is an id or a name. Its length counts `factor` times its own: 1 restores it, infinity closes it."""

    street: str
    factor: float
