"""The distances and the times that the kernels of the trip search share."""

import math

from recoskq.kernels import Array, Record, inlined, line_length
from recoskq_trips.layout import Field

# Minutes by which rounding may pass a closing time or a deadline.
SLACK = 1e-7


@inlined
def way(field: Field, start: Record, end: Record) -> tuple[float, float]:
    """The length and the minutes from one candidate to another. If tabled, one of the two must have a row."""
    rules = field.rules[0]
    if not rules.is_tabled:
        length = line_length(start.x - end.x, start.y - end.y, start.z - end.z, rules.is_arc)
        return length, length * rules.pace
    if field.row_of[start.site] >= 0:
        cell = field.table[field.row_of[start.site], end.site]
        return cell.there, cell.there_minutes
    cell = field.table[field.row_of[end.site], start.site]
    return cell.back, cell.back_minutes


@inlined
def earliest_begin(wishes: Array, spans: Array, visit: Record, arrival: float) -> float:
    """When a stay can begin after that arrival, so that the place is open throughout. Infinite if never."""
    wish = wishes[visit.wish]
    ready = max(arrival, wish.earliest)
    for span in range(visit.first_span, visit.last_span):
        begin: float = max(ready, spans[span, 0])
        if begin + visit.stay <= spans[span, 1] + SLACK:
            return begin if begin <= wish.latest + SLACK else math.inf
    return math.inf


@inlined
def latest_begin(wishes: Array, spans: Array, visit: Record, departure: float) -> float:
    """The latest that a stay can begin, if it must be over by that time. It is also the latest arrival."""
    wish = wishes[visit.wish]
    for span in range(visit.last_span - 1, visit.first_span - 1, -1):
        begin: float = min(min(departure, spans[span, 1]) - visit.stay, wish.latest)
        if begin >= max(spans[span, 0], wish.earliest) - SLACK:
            return begin
    return -math.inf
