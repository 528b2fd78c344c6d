"""What a text of hours means at a time and a place."""

import datetime

import pytest

import recoskq
from recoskq.hours import CLOSED, OPEN, UNKNOWN, Hours, changes_of, state_of

BERLIN, MUNICH, LONDON, PARIS = (52.52, 13.40), (48.137, 11.575), (51.507, -0.128), (48.857, 2.352)
HELSINKI, TROMSO, REYKJAVIK, DELHI = (60.17, 24.94), (69.65, 18.96), (64.15, -21.94), (28.61, 77.21)
HANOI, BANGKOK, ATLANTIC = (21.03, 105.85), (13.75, 100.5), (0, -30)
SHOP = "Mo-Su 09:00-18:00; PH off"


def state(text, time, position=BERLIN, planar=False, **attributes):
    """The filter's state, which the answer's mark must agree with."""
    places = recoskq.Places([position], [["a"]], attributes=[{"opening_hours": text, **attributes}], planar=planar)
    time = datetime.datetime.fromisoformat(time)
    found = {OPEN: "open", CLOSED: "closed", UNKNOWN: "unknown"}[Hours(places).states(time)[0]]
    assert (state_of(places[0], time) == "open") == (found == "open")
    return found


def weekend(text, times):
    """The states at times such as "Su 00:30", in the week that ends on the 17th of January."""
    days = {"Fr": 15, "Sa": 16, "Su": 17, "Mo": 18}
    return " ".join(state(text, f"2027-01-{days[time[:2]]}{time[2:]}") for time in times.split(", "))


@pytest.mark.parametrize(
    ("text", "times", "expected"),
    [
        ("Fr-Sa 18:00-04:00; Su 18:00-23:00", "Su 00:30, Su 04:00, Su 19:00, Mo 00:30", "open closed open closed"),
        ("Mo-Su 20:00-04:00; Su off", "Su 03:59, Su 21:00, Mo 00:30", "open closed closed"),
        ("Mo-Su 20:00-04:00; Sa 20:00-23:00", "Sa 00:30, Su 00:30", "open closed"),
        ("Sa 20:00-28:00, Su 12:00-14:00", "Su 03:00, Su 13:00", "open open"),
        ("Sa 20:00-04:00; Su 02:00-03:00 off", "Su 01:00, Su 02:30, Su 03:30", "open closed open"),
        ('Sa 20:00-04:00; Su "by appointment"', "Su 01:00, Su 05:00", "open unknown"),
        ("24/7; Su 22:00-02:00 off", "Su 21:00, Mo 01:00, Mo 02:00", "open closed open"),
        ("Jan 16 20:00-04:00; Jan 17 off", "Su 01:00", "open"),
        ("Sa 24:00-04:00", "Sa 01:00, Su 01:00", "closed open"),
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_begins(text, times, expected):
    assert weekend(text, times) == expected


@pytest.mark.parametrize(
    ("text", "times", "expected"),
    [
        ("18:00-23:00+", "Sa 22:59, Sa 23:30, Su 02:00, Su 12:00", "open unknown unknown closed"),
        ("Sa 23:00+; Su off", "Sa 22:00, Sa 23:30, Su 02:00", "closed unknown unknown"),
        ("Sa 22:00-05:00+; Su 08:00-12:00", "Su 04:00, Su 07:00, Su 08:30", "open unknown open"),
        ("Fr 16:00-, Sa 14:00-", "Fr 15:00, Sa 15:00", "closed unknown"),
        ("Mo-Fr 9:00-5:00", "Fr 12:00, Fr 03:00, Fr 20:00, Fr 07:00, Sa 12:00", "open unknown unknown closed closed"),
        ("Mo-Fr 09:00-05:00", "Fr 12:00, Fr 03:00", "open unknown"),
        ("Fr 11:00-10:00", "Fr 21:00, Fr 23:00, Sa 09:00", "open unknown unknown"),
        ("Fr 8:00-12:00,1:00-5:00", "Fr 03:00, Fr 09:00, Fr 14:00, Fr 18:00", "unknown open unknown closed"),
        ("Fr 5:00-2:00", "Fr 06:00, Fr 20:00", "unknown unknown"),
        ("Mo-Th 9:00-17:00; Fr 9:00-1:00", "Fr 12:00, Fr 23:00", "open unknown"),
        # These are on the 24-hour clock.
        ("Fr 10:00-05:00", "Sa 03:00", "open"),
        ("Fr 18:00-2:00", "Sa 01:00", "open"),
        ("Th 07:00-23:00; Fr 07:00-05:00", "Sa 03:00", "open"),
        ("Fr 6:00-11:00,14:00-18:00", "Fr 07:00", "open"),
        # Days alone do not tell the time.
        ("Mo-Fr", "Fr 03:00, Sa 12:00", "unknown closed"),
        ("Fr open; Sa 24/7", "Fr 03:00, Sa 03:00, Su 03:00", "open open closed"),
        ("Jan 15, Jan 16 10:00-12:00", "Fr 03:00, Fr 11:00", "closed open"),
        ('Fr 10:00-12:00 || "ring"; Su off', "Fr 11:00, Fr 13:00, Su 11:00", "open unknown closed"),
        ('Fr 10:00-12:00 open "side door; Sa off", Sa 10:00-12:00', "Fr 11:00, Sa 11:00", "open open"),
    ],
)
def test_open_is_said_only_when_it_is_known(text, times, expected):
    assert weekend(text, times) == expected


@pytest.mark.parametrize(
    ("position", "day", "attributes", "expected"),
    [
        (LONDON, "2027-12-25", {}, "closed"),
        (LONDON, "2027-03-29", {}, "unknown"),  # Scotland works on Easter Monday.
        (LONDON, "2027-03-29", {"addr:state": "England"}, "closed"),
        (LONDON, "2027-03-30", {}, "open"),
        (MUNICH, "2027-01-06", {}, "unknown"),
        (MUNICH, "2027-01-06", {"ISO3166-2": "DE-BY"}, "closed"),
        (MUNICH, "2027-01-06", {"State": "bayern"}, "closed"),
        (MUNICH, "2027-01-06", {"addressRegion": "BY", "region": "South"}, "closed"),
        (MUNICH, "2027-01-06", {"addr:state": "BY", "region": "Berlin"}, "unknown"),
        (MUNICH, "2027-01-06", {"state": "US-BY"}, "unknown"),
        (BERLIN, "2027-01-06", {"region": "BE"}, "open"),
        # Only Bavaria's Catholic towns keep the first of these, and only Augsburg the second.
        (MUNICH, "2028-08-15", {"region": "BY"}, "unknown"),
        (MUNICH, "2028-08-08", {"region": "BY"}, "unknown"),
        (BERLIN, "2028-08-08", {"region": "BE"}, "open"),
        (DELHI, "2027-01-26", {}, "closed"),
        (DELHI, "2027-01-28", {"state": "Delhi"}, "open"),
        # Hanoi has Bangkok's time zone, but Vietnam's holidays.
        (HANOI, "2027-09-02", {}, "closed"),
        (BANGKOK, "2027-09-02", {}, "open"),
        (ATLANTIC, "2027-01-28", {}, "unknown"),
        (BERLIN, "2500-01-28", {}, "unknown"),
        # The moon will decide when Ramadan ends in Istanbul.
        ((41.01, 28.98), "2035-12-01", {}, "unknown"),
    ],
)
def test_public_holidays(position, day, attributes, expected):
    assert state(SHOP, f"{day} 12:00", position, **attributes) == expected
    assert state(SHOP, f"{day} 20:00", position, **attributes) == "closed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("08:00-13:00; PH Su closed", "open open closed"),
        ("08:00-13:00; PH,Su closed", "closed closed closed"),
        ("08:00-13:00; Sa, PH, Su closed", "closed closed closed"),
        ("08:00-13:00; Su PH closed", "unknown unknown closed"),
        ("PH Mo-Fr 08:00-13:00", "closed open closed"),
        ("08:00-13:00; Jul PH off", "open closed open"),
    ],
)
def test_holidays_beside_weekdays(text, expected):
    """On a plain Sunday, a holiday that is a Wednesday, and a holiday that is a Sunday."""
    assert [state(text, f"2027-{day} 10:00", PARIS) for day in ("01-17", "07-14", "08-15")] == expected.split()


def test_the_nights_around_a_holiday():
    times = ["2027-01-06 01:00", "2027-01-06 22:00", "2027-01-07 01:00"]
    assert [state("20:00-04:00; PH off", time, HELSINKI) for time in times] == ["open", "closed", "closed"]
    assert [state("20:00-04:00; PH off", time, MUNICH) for time in times] == ["open", "unknown", "unknown"]
    assert [state("PH -1 day 20:00-04:00", time, HELSINKI) for time in times] == ["open", "closed", "closed"]


@pytest.mark.parametrize(
    ("text", "position", "time", "expected"),
    [
        ("17:00-sunset", BERLIN, "2027-01-15 23:00", "closed"),
        ("17:00-sunset", BERLIN, "2027-01-16 10:00", "closed"),
        ("17:00-sunset", BERLIN, "2027-06-15 21:00", "open"),
        ("sunrise-08:00", HELSINKI, "2027-01-15 12:00", "closed"),
        ("sunset-22:00", HELSINKI, "2027-06-21 23:30", "closed"),
        ("sunset-02:00", HELSINKI, "2027-06-21 01:00", "open"),
        ("Sa 22:00-sunrise; Su off", BERLIN, "2027-01-17 07:30", "open"),
        ("(sunrise+01:00)-(sunset-01:00)", BERLIN, "2027-01-15 14:50", "open"),
        ("(sunrise+01:00)-(sunset-01:00)", BERLIN, "2027-01-15 15:50", "closed"),
        ("10:00-sunset", REYKJAVIK, "2027-06-21 23:50", "open"),
        ("sunrise-sunset", TROMSO, "2027-06-21 01:00", "open"),
        ("sunrise-sunset", TROMSO, "2027-12-21 12:00", "closed"),
        ("sunset-sunrise", TROMSO, "2027-12-21 12:00", "open"),
    ],
)
def test_the_sun(text, position, time, expected):
    assert state(text, time, position) == expected


def test_planar_places_have_no_sun_and_no_country():
    assert state(SHOP, "2027-01-15 12:00", planar=True) == "unknown"
    assert state("09:00-sunset", "2027-01-15 12:00", planar=True) == "unknown"
    assert state("09:00-sunset", "2027-01-15 08:00", planar=True) == "closed"


def test_a_days_changes():
    place = recoskq.Place("1", None, [], *BERLIN, attributes={"opening_hours": "Sa 20:00-02:00; Su 12:00-15:00+"})
    assert changes_of(place, datetime.date(2027, 1, 17)) == ((0, OPEN), (120, CLOSED), (720, OPEN), (900, UNKNOWN))
