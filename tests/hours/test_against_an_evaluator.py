"""Random hours, judged minute by minute from their rules by an evaluator that shares no code with the product."""

import datetime
import random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import holidays
import pytest

import recoskq
from recoskq.hours import CLOSED, OPEN, UNKNOWN, Hours, state_of

WEEK = "Mo Tu We Th Fr Sa Su".split()
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
ONE_DAY = datetime.timedelta(days=1)

# A position, its zone, its attributes, and the regions that it may then be in.
SITES = [
    ((51.507, -0.128), "Europe/London", {}, [("GB", region) for region in ("ENG", "NIR", "SCT", "WLS")]),
    ((51.507, -0.128), "Europe/London", {"addr:state": "England"}, [("GB", "ENG")]),
    ((55.95, -3.19), "Europe/London", {"ISO3166-2": "GB-SCT"}, [("GB", "SCT")]),
    ((-33.87, 151.21), "Australia/Sydney", {"addr:state": "VIC"}, [("AU", "VIC")]),
    ((35.68, 139.69), "Asia/Tokyo", {}, [("JP", None)]),
]
DAYS = ["01-01", "01-02", "01-17", "03-27", "03-28", "03-29", "03-30", "05-03", "10-31", "12-25", "12-26"]


class Rule(NamedTuple):
    adds: bool
    month: int | None
    weekdays: list[int]
    holiday: str  # "or", "and", or nothing
    ranges: list[tuple[int, int]]  # in minutes from the day's start, so a night ends past 1440
    state: int

    def __str__(self):
        days = ",".join(WEEK[day] for day in self.weekdays)
        days = {"or": ",".join(filter(None, (days, "PH"))), "and": f"PH {days}".strip(), "": days}[self.holiday]
        times = ",".join("-".join(f"{m // 60 % 24:02}:{m % 60:02}" for m in ends) for ends in self.ranges)
        word = {OPEN: "" if times else "open", CLOSED: "off", UNKNOWN: "unknown"}[self.state]
        return " ".join(filter(None, (self.month and MONTHS[self.month - 1], days, times, word)))

    def is_for(self, day, is_holiday):
        if self.month not in (None, day.month):
            return False
        if self.holiday == "or":
            return is_holiday or day.weekday() in self.weekdays
        return (is_holiday or not self.holiday) and (not self.weekdays or day.weekday() in self.weekdays)


def random_rule(rng):
    # Nights begin at 13:00 or later, so that none looks like a range on the 12-hour clock.
    starts = [rng.randrange(48) * 30 for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    ranges = [(start, start + rng.randint(1, 22) * 30) for start in starts]
    weekdays = sorted(rng.sample(range(7), rng.randint(0, 6)))
    adds = bool(weekdays and ranges) and rng.random() < 0.3
    month, holiday = rng.choice([None, None, None, 1, 12]), rng.choice(["", "", "", "or", "and"])
    return Rule(adds, month, weekdays, holiday, ranges, rng.choice([OPEN, OPEN, OPEN, CLOSED, UNKNOWN]))


def in_force(rules, day, is_holiday):
    """The numbers of a day's rules, from the last one back to one that replaces all before it."""
    for number, rule in reversed(list(enumerate(rules))):
        if rule.is_for(day, is_holiday):
            yield number
            if not rule.ranges or not (rule.adds or rule.state == CLOSED):
                return


def evaluate(rules, time, is_holiday, was_holiday):
    minute, today = time.hour * 60 + time.minute, list(in_force(rules, time.date(), is_holiday))
    asked = [(number, minute) for number in today]
    asked += [(number, minute + 1440) for number in in_force(rules, time.date() - ONE_DAY, was_holiday)]
    timed = [number for number, at in asked if any(start <= at < end for start, end in rules[number].ranges)]
    deciding = timed or [number for number in today if not rules[number].ranges]
    return rules[max(deciding)].state if deciding else CLOSED


@pytest.mark.parametrize("seed", range(8))
def test_random_hours(seed):
    rng = random.Random(seed)
    drawn = [([random_rule(rng) for _ in range(rng.randint(1, 5))], rng.choice(SITES)) for _ in range(80)]
    texts = ["".join(f"{', ' if rule.adds else '; '}{rule}" for rule in rules)[2:] for rules, _ in drawn]
    attributes = [{"opening_hours": text, **site[2]} for text, (_, site) in zip(texts, drawn, strict=True)]
    places = recoskq.Places([site[0] for _, site in drawn], [["a"]] * len(drawn), attributes=attributes)
    calendars = {region: holidays.country_holidays(*region) for site in SITES for region in site[3]}
    hours, seen = Hours(places), set()
    for day in DAYS * 4:
        time = datetime.datetime.fromisoformat(f"2027-{day}") + datetime.timedelta(minutes=rng.randrange(96) * 15)
        time = time.replace(tzinfo=rng.choice([None, datetime.UTC]))
        for row, (found, (rules, (_, zone, _, regions))) in enumerate(zip(hours.states(time), drawn, strict=True)):
            local = time.astimezone(ZoneInfo(zone)) if time.tzinfo else time
            today, eve = ({local.date() - back * ONE_DAY in calendars[each] for each in regions} for back in (0, 1))
            possible = {evaluate(rules, local, is_holiday, was_holiday) for is_holiday in today for was_holiday in eve}
            expected = possible.pop() if len(possible) == 1 else UNKNOWN
            assert found == expected, (texts[row], local, regions)
            assert (state_of(places[row], time) == "open") == (expected == OPEN)
            seen.add(expected)
    assert seen == {OPEN, CLOSED, UNKNOWN}


def test_no_jumble_of_the_syntax_raises():
    words = (
        'Mo Su PH SH Feb 30 2027 week easter +1 days [-1] off open 24/7 9:00 48:00 dusk ( ) + - , ; || : / "'.split()
    )
    rng = random.Random(0)
    texts = ["".join(rng.choice(words) + rng.choice(["", " "]) for _ in range(rng.randint(1, 6))) for _ in range(9000)]
    places = recoskq.Places([(60.17, 24.94)] * len(texts), [["a"]] * len(texts), attributes={"opening_hours": texts})
    for time in (datetime.datetime(1901, 1, 1), datetime.datetime(9998, 12, 31, 23, tzinfo=datetime.UTC)):
        assert set(Hours(places).states(time).tolist()) == {OPEN, CLOSED, UNKNOWN}
