"""A trip's local times as instants, for the files that devices and calendars read."""

import datetime

from recoskq.results import Result


def zone_at_start(answer: Result) -> datetime.tzinfo | None:
    """The zone whose clock a trip's times are on. Planar data has none."""
    from recoskq.hours.geography import cell_of, zone_of

    return None if answer.planar else zone_of(cell_of(*answer.origins[0]))


def in_utc(time: datetime.datetime, zone: datetime.tzinfo) -> datetime.datetime:
    """A time that the clocks skip becomes the moment of the change, so that later times are never earlier instants."""
    while (instant := time.replace(tzinfo=zone).astimezone(datetime.UTC)).astimezone(zone).time() != time.time():
        time = time.replace(second=0) + datetime.timedelta(minutes=1)
    return instant
