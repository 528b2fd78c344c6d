"""When places are open, from their attribute `opening_hours` in OpenStreetMap's syntax."""

from recoskq.hours.timetable import CLOSED, HOURS, OPEN, UNKNOWN, Hours, state_of

__all__ = ["CLOSED", "HOURS", "OPEN", "UNKNOWN", "Hours", "state_of"]
