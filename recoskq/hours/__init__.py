"""When places are open, from their attribute `opening_hours` in OpenStreetMap's syntax.

A text is respelled (`wording`) and parsed (`rules`, `days`, `times`). Its rules give the states of a day (`schedule`),
with the help of the place's holidays (`calendars`) and its sun (`geography`). `timetable` does that for all places.
"""

from recoskq.data.hours_column import HOURS
from recoskq.hours.states import CLOSED, OPEN, UNKNOWN, Changes
from recoskq.hours.timetable import Hours, changes_of, state_of
from recoskq.hours.unread import unread_note

__all__ = ["CLOSED", "HOURS", "OPEN", "UNKNOWN", "Changes", "Hours", "changes_of", "state_of", "unread_note"]
