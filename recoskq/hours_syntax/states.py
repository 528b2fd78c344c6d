"""The three states of a place, and their course over a day."""

from collections.abc import Collection

OPEN, CLOSED, UNKNOWN = 0, 1, 2

HOUR = 60
NOON, DAY = 12 * HOUR, 24 * HOUR

# The minutes of a day, from 0 and in order, each with the state that then begins.
Changes = tuple[tuple[int, int], ...]

NOT_KNOWN: Changes = ((0, UNKNOWN),)


def state_at(changes: Changes, minute: int) -> int:
    return next(state for start, state in reversed(changes) if start <= minute)


def agreed(possible: Collection[Changes]) -> Changes:
    """Open or closed where all these possible days say so, and unknown where they differ."""
    if len(possible) == 1:
        return next(iter(possible))
    merged: list[tuple[int, int]] = []
    for minute in sorted({minute for changes in possible for minute, _ in changes}):
        states = {state_at(changes, minute) for changes in possible}
        state = states.pop() if len(states) == 1 else UNKNOWN
        if not merged or merged[-1][1] != state:
            merged.append((minute, state))
    return tuple(merged)
