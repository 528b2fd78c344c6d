"""When places are open, from their attribute `opening_hours` in OpenStreetMap's syntax.

`hours_syntax` parses a text into rules. They give the states of a day (`schedule`), with the help of the place's
holidays (`calendars`) and its sun (`geography`). `timetable` does that for all places.
"""

from recoskq.data.hours_column import HOURS
from recoskq.hours.timetable import Hours, changes_of, local_time, state_of
from recoskq.hours_syntax.states import CLOSED, OPEN, UNKNOWN, Changes

__all__ = ["CLOSED", "HOURS", "OPEN", "UNKNOWN", "Changes", "Hours", "changes_of", "local_time", "state_of"]
