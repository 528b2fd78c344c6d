"""What becomes of the words about order, time and the end. The sentences are marked here, so no model is asked."""

import datetime
import re
from types import SimpleNamespace

import numpy as np
import pytest

import recoskq
from recoskq_models.visitor_text import MEALS, POINTERS
from recoskq_understanding import parser, plans
from recoskq_understanding.spans import Span

NOW = datetime.datetime(2027, 1, 5, 14, 0)  # a Tuesday
TOWN = {
    "Louvre": "museum",
    "Mokka": "coffee",
    "Common": "park",
    "Early": "breakfast",
    "Late": "dinner",
    "Nosh": "nibbles",
    "North": "station",
    "South": "station",
    "Grand Hotel": "hotel",
    "Motors": "shop=car",
}


def marked(sentence, words, is_phrase):
    """The spans of `[words|role]`. Digits give the time, and "nibbles" are a lunch."""
    scores = {"pointer": np.eye(len(POINTERS))[POINTERS.index(">")], "number": np.zeros(60), "minute": np.zeros(1)}
    scores["role"] = np.array([-np.inf])
    return [
        Span(
            text, *found.span(), role, scores | {"meal": np.eye(len(MEALS))[MEALS.index("Lunch") * (text == "nibbles")]}
        )
        for found in re.finditer(r"\[(.*?)\|(.*?)\]", sentence)
        for text, role in [found.groups()]
    ]


@pytest.fixture
def town(monkeypatch):
    monkeypatch.setattr(parser, "spans_of", marked)
    monkeypatch.setattr(parser, "visitor_model", lambda: SimpleNamespace(words=list))
    monkeypatch.setattr(plans, "local_time", lambda time, position: NOW)
    positions, names = [(48 + step / 1e3, 11) for step in range(1, len(TOWN) + 1)], list(TOWN)
    return recoskq.Engine(recoskq.Places(positions, [[TOWN[name]] for name in names], names=names), similarity="exact")


@pytest.mark.parametrize(
    ("sentence", "stops"),
    [
        ("[dinner|w], a [park|w] and [breakfast|w]", ["Common", "Early", "Late"]),
        ("[breakfast|w], a [museum|w] and [dinner|w]", ["Early", "Louvre", "Late"]),
        ("a [station|w] and a [museum|w], [then|later] [coffee|w]", ["Louvre", "North", "Mokka"]),
        ("a [park|w] and a [museum|w], [then|later] to [North|end]", ["Louvre", "Common"]),
        ("a [museum|w] [after|earlier] the [park|w]", ["Common", "Louvre"]),
    ],
)
def test_the_order(town, sentence, stops):
    answer = town.search(sentence, lat=48, lon=11)
    assert [stop.name for stop in answer.route.stops] == stops


@pytest.mark.parametrize(
    ("words", "end", "warning"),
    [
        ("the station", "North", "The trip ends at North"),
        ("my hotel", "Grand Hotel", "The trip ends at Grand Hotel"),
        ("the Louvre", "Louvre", None),
        ("my car", None, 'unchecked: the end at "my car"'),
        ("the ship", None, 'unchecked: the end at "the ship"'),
    ],
)
def test_the_end(town, words, end, warning):
    answer = town.search(f"a [park|w] and back to [{words}|end]", lat=48, lon=11)
    assert (answer.route.end and answer.route.end.place.name) == end
    assert [warning in each for each in answer.warnings] == [True] * bool(warning)
    assert town.search(**answer.query.to_dict(), lat=48, lon=11).route == answer.route


@pytest.mark.parametrize(
    ("words", "options", "depart", "until"),
    [
        ("by [17:00|by]", {}, "Tue 14:00", "Tue 17:00"),
        ("by [13:00|by]", {}, "Wed 10:00", "Wed 13:00"),
        ("by [01:00|by]", {}, "Tue 14:00", "Wed 01:00"),
        ("by [08:00|by]", {}, "Wed 05:00", "Wed 08:00"),
        ("on [Friday|day:fri] by [01:00|by]", {}, "Fri 10:00", "Sat 01:00"),
        ("from [21:00|from] to [02:00|by]", {}, "Tue 21:00", "Wed 02:00"),
        ("from [10:00|from]", {}, "Wed 10:00", None),
        ("by [13:00|by]", {"depart": "2027-03-06T10:00"}, "Sat 10:00", "Sat 13:00"),
        ("[after|earlier] [breakfast|w] by [13:00|by]", {}, "Wed 09:00", "Wed 13:00"),
        ("[then|later] [coffee|w] [now|now]", {}, "Tue 14:00", None),
    ],
)
def test_the_times(town, words, options, depart, until):
    found = town.parse(f"a [park|w] {words}", **options).options
    assert [time and f"{time:%a %H:%M}" for time in (found.depart, found.until, found.open_at)] == [depart, until, None]


def test_beside_a_departure_with_no_date_a_deadline_has_none(town):
    answer = town.search("a [park|w] by [13:00|by]", lat=48, lon=11, depart="12:00")
    assert (answer.query.options.until, len(answer.matches)) == (datetime.time(13), 1)
    assert "starting at 12:00; done by 13:00" in repr(answer)


def test_a_meal_by_another_word_keeps_its_hours_and_a_day_may_begin_with_it(town):
    answer = town.search("[tomorrow|day:tomorrow] [nibbles|w], [then|later] a [park|w]", lat=48, lon=11)
    assert (answer.query.wishes[0].meal, answer.route.depart) == ("lunch", datetime.datetime(2027, 1, 6, 11, 30))
