import datetime
import functools
from zoneinfo import ZoneInfo

import pytest
from opening_hours import OpeningHours

import recoskq
from conftest import ids
from recoskq.hours import OPEN, Hours

FRIDAY_NOON = "2027-01-08T12:00"


def cafes(*hours, key="opening_hours"):
    """A search among cafés with these hours, each farther away than the last."""
    positions = [(60.17 + number / 1000, 24.94) for number in range(len(hours))]
    places = recoskq.Places(positions, [["cafe"]] * len(hours), attributes={key: hours})
    return functools.partial(recoskq.Engine(places, similarity="exact").search, ["cafe"], lat=60.169, lon=24.94, top=9)


def taken(answer):
    return [id_ for group in (answer, *answer.alternatives) for id_ in ids(group)]


def test_opening_hours():
    hours = ["Mo-Fr 09:00-17:00", "Fr 20:00-03:00", "", "ask Anna", "24/7; PH off", "sunrise-sunset"]
    search = cafes(*hours)
    answer = search(open_at=FRIDAY_NOON)
    marks = [group.matches[0].hours for group in (answer, *answer.alternatives)]
    assert list(zip(taken(answer), marks, strict=True)) == [
        ("1", "open"), ("3", "unknown"), ("4", "unknown"), ("5", "open"), ("6", "open")
    ]  # fmt: skip
    assert str(answer).count("hours unknown") == 2
    assert taken(search(open_at="2027-01-09 2:30", unknown_hours="drop")) == ["2", "5"]
    # Epiphany is a holiday in Finland, and at half past four the sun has set.
    assert taken(search(open_at=datetime.datetime(2027, 1, 6, 16, 30), unknown_hours="drop")) == ["1"]
    # That is 17:30 in Helsinki.
    assert taken(search(open_at="2027-01-08T15:30Z", unknown_hours="drop")) == ["5"]
    assert search().matches[0].hours is None
    assert "'opening_hours'" in cafes("24/7", key="Öffnung")(open_at=FRIDAY_NOON).warnings[0]


@pytest.mark.parametrize(
    ("hours", "position", "time", "expected"),
    [
        ('Mo 10:00-12:00 || "by appointment"', (60.17, 24.94), FRIDAY_NOON, "unknown"),
        ('Fr 10:00-14:00 open "ring the bell"', (60.17, 24.94), FRIDAY_NOON, "open"),
        ("SH 10:00-14:00", (60.17, 24.94), FRIDAY_NOON, "unknown"),
        ("Fr 10:00-14:00; SH off", (60.17, 24.94), FRIDAY_NOON, "unknown"),
        ("Fr 10:00-11:00; SH off", (60.17, 24.94), FRIDAY_NOON, "closed"),
        # "Mar" may be March or Tuesday. The 5th of January and the 2nd of March are Tuesdays.
        ("Mar 10:00-18:00", (40.42, -3.7), "2027-01-05T12:00", "unknown"),
        ("Mar 10:00-18:00", (40.42, -3.7), "2027-03-03T12:00", "unknown"),
        ("Mar 10:00-18:00", (40.42, -3.7), "2027-03-02T12:00", "open"),
        ("mar 10-18", (40.42, -3.7), "2027-01-05T12:00", "unknown"),
        ("Mar-Oct 10:00-18:00", (40.42, -3.7), "2027-01-05T12:00", "closed"),
        ("Fr 10:00-14:00; ", (60.17, 24.94), FRIDAY_NOON, "open"),
        ("Mo – Fr 10:00–14:00", (60.17, 24.94), FRIDAY_NOON, "open"),
        ("Monday,Friday 09:00-17:00", (60.17, 24.94), FRIDAY_NOON, "open"),
        ("MON-THURS: 9:00 - 17:00; Friday: closed", (60.17, 24.94), FRIDAY_NOON, "closed"),
        ("Fr, Sa 18:00-22:00", (60.17, 24.94), FRIDAY_NOON, "closed"),
        ("Monday-Friday", (60.17, 24.94), FRIDAY_NOON, "unknown"),
        ("Mon-Fri 9:00-5:00", (60.17, 24.94), FRIDAY_NOON, "open"),
        ("Sunrise-Sunset", (60.17, 24.94), "2027-01-08T16:30", "closed"),
        # Valença in Portugal is an hour behind Tui in Spain, across the river.
        ("10:00-12:00", (42.03, -8.645), "2027-01-08T11:30Z", "open"),
        ("10:00-12:00", (42.047, -8.644), "2027-01-08T11:30Z", "closed"),
        # Kehl, across the Rhine from Strasbourg, works on the 14th of July.
        ("24/7; PH off", (48.573, 7.815), "2027-07-14T12:00", "open"),
        ("24/7; PH off", (48.583, 7.75), "2027-07-14T12:00", "closed"),
        ("24/7", (-16.8, 179.99), "2027-01-08T11:30Z", "open"),
    ],
)
def test_hours_that_depend_on_more_than_the_clock(hours, position, time, expected):
    places = recoskq.Places([position], [["cafe"]], attributes=[{"opening_hours": hours}])
    answer = recoskq.Engine(places, similarity="exact").search(["cafe"], lat=position[0], lon=position[1], open_at=time)
    assert (answer.matches[0].hours if answer.matches else "closed") == expected


@pytest.mark.parametrize("day", ["2027-03-28", "2027-10-31", "2027-03-28Z", "2027-10-31Z", "2027-01-06"])
def test_a_days_timetable_equals_asking_about_each_time(day):
    """The clocks change on two of these days."""
    texts = ["Sa 20:00-05:30", "Su 00:00-01:10,06:00-24:00", "sunrise-sunset", "24/7", "PH,Su 09:05-09:35"]
    midnight = datetime.datetime.fromisoformat(day[:10]).replace(tzinfo=ZoneInfo("UTC") if "Z" in day else None)
    timetable = Hours(recoskq.Places([(60.15, 24.95)] * 5, [["cafe"]] * 5, attributes={"opening_hours": texts}))
    rules = [OpeningHours(text, coords=(60.15, 24.95)) for text in texts]
    for time in (midnight + datetime.timedelta(minutes=minute) for minute in range(0, 1440, 5)):
        assert (timetable.states(time) == OPEN).tolist() == [rule.is_open(time) for rule in rules], time


def test_the_hour_that_comes_twice_in_autumn():
    search = cafes("Mo-Su 02:30-03:30", "24/7")
    # In Helsinki these are 03:15 and 03:30 in summer time, then both again in winter time.
    times = ("00:15", "00:30", "01:15", "01:30")
    assert [ids(search(open_at=f"2027-10-31T{time}Z", top=1)) for time in times] == [["1"], ["2"], ["1"], ["2"]]


def test_a_helsinki_pub_on_saturday_night(helsinki):
    (row,) = helsinki.places.named("Juttutupa")
    (match,) = helsinki.search(helsinki.places[row].terms[:1], at="Juttutupa", open_at="2027-01-17T00:30").matches
    assert (match.place.name, match.hours) == ("Juttutupa", "open")
