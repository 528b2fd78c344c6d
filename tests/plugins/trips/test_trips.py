import csv
import datetime
import itertools
import json
import math
import pickle
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import recoskq
from conftest import planar_engine
from recoskq import Person, QueryError, Wish
from recoskq_ontologies.habits import usual_stay
from recoskq_trips import search, tables

DAY = "2027-01-05T"
HERE = {"x": 0, "y": 0}


def town(*places, **parts):
    """An engine over places given as (name, x, term, hours), along one line."""
    names, xs, terms, hours = zip(*places, strict=True)
    attributes = [{"opening_hours": text} if text else {} for text in hours]
    data = recoskq.Places(
        [(x, 0) for x in xs], [[term] for term in terms], ids=names, names=names, attributes=attributes, planar=True
    )
    return recoskq.Engine(data, **{"similarity": "exact", **parts})


@pytest.fixture(scope="module")
def engine():
    return town(
        ("Chapel", 900, "church", "09:00-18:00"),
        ("Minster", 2000, "church", "09:00-20:00"),
        ("Ritz", 100, "amenity=restaurant", "07:00-23:00"),
        ("Mokka", 200, "amenity=cafe", "10:30-17:00"),
        ("Kiosk", 3000, "amenity=cafe", None),
        ("Louvre", 500, "tourism=museum", "Tu-Su 10:00-17:00"),
        ("Depot", -400, "station", None),
        ("Halt", 5000, "station", None),
        similarity=lambda keyword, term: float(
            term == {"lunch": "restaurant", "cena": "restaurant"}.get(keyword, keyword)
        ),
    )


def stops(answer):
    return [stop.name for stop in answer.route.stops]


def test_the_table_and_the_json_have_the_timetable(engine):
    wishes = ["museum", Wish("cafe", stay=20), Wish("church", stay=600)]
    answer = engine.search(wishes, **HERE, depart=DAY + "09:45", until=DAY + "13:00", end="Depot", speed=100)
    assert repr(answer).splitlines() == [
        "Arrive    Wait  Leave  Closes  Keyword  Place   Leg  Matched by",
        "09:47   43 min  10:50  17:00   cafe     Mokka   200  amenity=cafe",
        "10:53           12:23  17:00   museum   Louvre  300  tourism=museum",
        "12:32                          (end)    Depot   900",
        "",
        "Route: Mokka > Louvre > Depot (1400, 14 min; Tue 05 Jan 09:45 to 12:32)",
        "Optimal: cost 700 (length 1400, semantic 0.00)",
        'Unmatched: "church" (the way and the stay alone would take until after 13:00).',
    ]
    described = json.loads(json.dumps(answer.to_dict(), allow_nan=False))
    route = described["route"]
    assert route["timetable"][0] == {
        "place": "Mokka",
        "keywords": ["cafe"],
        "arrive": DAY + "09:47:00",
        "wait": 43,
        "stay": 20,
        "leave": DAY + "10:50:00",
        "closes": DAY + "17:00:00",
        "hours": "open",
    }
    assert (route["finish"], route["end"]["place"]["id"], route["legs"][-1]["end"]) == (DAY + "12:32:00", "Depot", None)
    assert described["unmatched"][0]["reason"] == "no_time"
    assert engine.search(**described["query"], **HERE) == answer == pickle.loads(pickle.dumps(answer))


def test_a_place_that_shuts_before_one_can_get_there_is_not_open(engine):
    assert stops(engine.search(["church"], **HERE, depart=DAY + "17:55")) == ["Minster"]
    assert stops(engine.search([Wish("church", stay=0)], **HERE, depart=DAY + "17:45")) == ["Chapel"]


def test_nobody_waits_for_the_next_day_without_a_deadline(engine):
    assert engine.search(["museum"], **HERE, depart=DAY + "19:00").status == "no_match"
    answer = engine.search(["museum"], **HERE, depart=DAY + "19:00", until="2027-01-06T12:00")
    assert answer.route.finish == datetime.datetime(2027, 1, 6, 11, 30)
    assert "waits from 19:06 to 10:00" in answer.warnings[0]


def test_unknown_hours(engine):
    late = {**HERE, "depart": DAY + "18:00"}
    assert [(match.place.name, match.hours) for match in engine.search(["cafe"], **late).matches] == [
        ("Kiosk", "unknown")
    ]
    assert engine.search(["cafe"], **late, unknown_hours="drop").unmatched[0].reason == "no_time"


@pytest.mark.parametrize(
    ("wishes", "times", "why"),
    [
        (["museum"], ("16:00", "20:00"), "no match is open for a stay of 90 min"),
        (["museum", "restaurant"], ("10:00", "12:00"), "its stay of 90 min does not fit with the other stops"),
        (["cena"], ("10:00", "12:00"), "dinner is not before 18:00"),
        ([Wish("church", count=2, stay=60)], ("10:00", "12:00"), "one more stay of 60 min"),
    ],
)
def test_it_says_why_a_wish_does_not_fit(engine, wishes, times, why):
    (unmatched,) = engine.search(wishes, **HERE, depart=DAY + times[0], until=DAY + times[1]).unmatched
    assert (unmatched.reason, unmatched.missing, why in unmatched.detail) == ("no_time", 1, True)


@pytest.mark.parametrize(
    ("wish", "depart", "leave"),
    [("lunch", "08:00", "12:30"), ("lunch", "15:00", "16:01"), (Wish("lunch", meal="none"), "08:00", "09:01")],
)
def test_a_meal_keeps_its_hours(engine, wish, depart, leave):
    assert f"{engine.search([wish], **HERE, depart=DAY + depart).route.finish:%H:%M}" == leave


def test_different_meals_share_no_place():
    inns = [(name, x, "restaurant", "07:00-23:00") for name, x in (("Ritz", 100), ("Inn", 300), ("Savoy", 900))]
    engine, day = town(*inns, similarity=lambda keyword, term: 1.0), {**HERE, "depart": DAY + "09:00"}

    def places(wishes, **options):
        return [match.place.name for match in engine.search(wishes, **options).matches]

    assert places(["breakfast", "lunch", "dinner"], **day) == ["Ritz", "Inn", "Savoy"]
    assert places(["breakfast", "lunch", "coffee"], **day) == ["Ritz", "Inn", "Ritz"]
    assert places(["breakfast", Wish("lunch", place="Ritz")], **day) == ["Inn", "Ritz"]
    assert places([Wish("breakfast", place="Inn"), Wish("lunch", place="Inn")], **day) == ["Inn", "Inn"]
    assert places(["breakfast", "lunch"], **HERE, end="start") == ["Ritz", "Ritz"]
    (unmatched,) = engine.search(["breakfast", "lunch"], **day, exclude=["Inn", "Savoy"]).unmatched
    assert unmatched.detail == "each match within reach serves another meal"


def test_a_warning_names_the_stops_whose_hours_are_unknown(engine):
    (warning,) = engine.search(["cafe", "restaurant", "station"], **HERE, depart=DAY + "18:00").warnings
    assert "hours of Depot, Kiosk are unknown" in warning
    assert "unknown_hours='drop'" in warning
    assert engine.search(["restaurant"], **HERE, depart=DAY + "18:00").warnings == []
    assert engine.search(["station"], **HERE, end="start").warnings == []


def test_several_people_are_shown_their_way_home(engine):
    people = [Person(["cafe"], **HERE), Person(["cafe"], x=700, y=0)]
    answer = engine.search_group(people, depart=DAY + "12:00", end="start", speed=100)
    assert [way["length"] for way in answer.to_dict()["route"]["ways_home"]] == [200, 500]
    assert repr(answer).splitlines()[2].split() == ["12:40", "(end)", "each", "one's", "start", "500"]
    rows = [row for row in csv.DictReader(answer.to_csv().splitlines()) if row["kind"] == "end"]
    assert [(row["x"], row["arrive"]) for row in rows] == [("0.0", DAY + "12:37:00"), ("700.0", DAY + "12:40:00")]
    last = answer.to_ics().split("BEGIN:VEVENT")[-1].splitlines()
    assert {"SUMMARY:Back to each one's start", "DTSTART:20270105T123500", "DTEND:20270105T124000"} <= set(last)


def test_an_end_that_is_called_by_its_kind_is_named():
    engine = recoskq.Engine("helsinki", similarity="exact")
    (warning,) = engine.search(["museum"], at="Ateneum", end="station").warnings
    assert warning.startswith('The trip ends at Helsinki, which is called "station".')
    assert engine.search(["museum"], at="Ateneum", end="Kiasma").warnings == []


@pytest.mark.parametrize("hours", [-2, 2])
def test_a_departure_with_no_date_is_the_next_such_time(hours):
    engine = recoskq.Engine(recoskq.Places([(35.68, 139.76)], [["park"]]), similarity="exact")
    then = datetime.datetime.now(ZoneInfo("Asia/Tokyo")) + datetime.timedelta(hours=hours % 24)
    answer = engine.search(["park"], lat=35.68, lon=139.77, depart=f"{then:%H:%M}")
    assert answer.route.depart == then.replace(second=0, microsecond=0, tzinfo=None)
    assert engine.search(**answer.query.to_dict(), lat=35.68, lon=139.77) == answer


def test_a_deadline_with_no_date_follows_the_departure(engine):
    late = {**HERE, "depart": DAY + "19:00"}
    assert engine.search(["museum"], **late, until="11:40").route.finish == datetime.datetime(2027, 1, 6, 11, 30)
    assert engine.search(["museum"], **late, until=datetime.time(11, 20)).status == "no_match"
    assert engine.search(["restaurant"], **late, until="19:30").status == "no_match"


def test_stays_come_from_the_ontology():
    terms = "tourism=museum", "Museum", "cuisine=sushi", "amenity=atm", "shop=unheard_of", "xyzzy"
    assert [usual_stay(term) for term in terms] == [90, 90, 60, 5, 20, 30]


@pytest.mark.parametrize(
    ("end", "length"), [("start", 400), ((1000, 0), 1000), ("-100,0", 500), ("nearest:station", 800)]
)
def test_ends(engine, end, length):
    assert engine.search(["cafe"], **HERE, end=end).route.length == length


def test_a_trip_may_come_back_to_a_place(engine):
    answer = engine.search(["cafe", Wish("museum", after="cafe"), Wish("cafe", after="museum")], **HERE)
    assert stops(answer) == ["Mokka", "Louvre", "Mokka"]
    rows = [row for row in csv.DictReader(answer.to_csv().splitlines()) if row["kind"] == "stop"]
    assert [(row["stop"], row["keyword"]) for row in rows] == [("1", "cafe"), ("2", "museum"), ("3", "cafe")]


def test_pins_preferences_and_filters_apply():
    attributes = [{"rating": rating} for rating in "1245"]
    places = recoskq.Places([(x, 0) for x in (1, 2, 3, 90)], [["a"]] * 4, attributes=attributes, planar=True)
    engine = recoskq.Engine(places, similarity="exact")
    for wish, options, expected in [
        (Wish("a", prefer="rating"), {"scale": 100}, "3"),
        (Wish("a", place="4"), {}, "4"),
        (Wish("a", where={"rating": ">1"}), {}, "2"),
        ("a", {"exclude": ["1", "2"]}, "3"),
    ]:
        assert [stop.id for stop in engine.search([wish], **HERE, end="start", **options).route.stops] == [expected]


def test_diverse_keeps_a_place_if_no_other_fits(engine):
    answer = engine.search(["cafe", "church"], **HERE, depart=DAY + "11:00", until=DAY + "12:20", top=3, diverse=True)
    assert [stops(each) for each in (answer, *answer.alternatives)] == [["Mokka", "Chapel"], ["Mokka", "Minster"]]


def test_at_least_serves_those_whose_wishes_fit(engine):
    people = [Person(["museum"], x=500, y=0, name="Ana"), Person(["church"], **HERE, name="Bo")]
    answer = engine.search_group(people, at_least=1, depart=DAY + "16:30")
    assert ([person.served for person in answer.people], stops(answer)) == ([False, True], ["Chapel"])


def test_another_cost_or_solver_is_not_passed_over_in_silence(engine):
    answer = engine.search([Wish("cafe", stay=5)], **HERE, cost="type1", end="start")
    assert (answer.route.timetable, "end, stay had no effect" in answer.warnings[0]) == (None, True)
    assert (
        "its own solver" in planar_engine((1, 0, "a"), solver="greedy").search(["a"], **HERE, cost="route").warnings[0]
    )


@pytest.mark.parametrize(
    ("wishes", "options", "message"),
    [
        ([Wish("cafe", after="museum"), Wish("museum", after="Cafe")], {}, "circle through 'cafe', 'museum'"),
        ([Wish("cafe", after="cafe")], {}, "circle"),
        ([Wish("cafe", after="zoo")], {}, "after='zoo', but no wish has that keyword"),
        ([{"keyword": "cafe", "stay": -5}], {}, "stay=-5 must be a number of minutes"),
        (["cafe"], {"depart": DAY + "12:00", "until": DAY + "11:00"}, "until=2027-01-05T11:00 is before depart"),
        (["cafe"], {"until": "2001-01-01T10:00"}, "which is now"),
        (["cafe"], {"depart": DAY + "12:00", "until": "2028-01-01T10:00"}, "over 14 days"),
        (["cafe"], {"depart": "25:00"}, "depart='25:00' must be a time, such as 19:30"),
        (["cafe"], {"end": "Atlantis"}, "end of the trip: No place is called 'Atlantis'"),
        (["cafe"], {"end": "nearest:zoo"}, "No place matches the end"),
        (["cafe"], {"end": (1, 2, 3)}, "a pair of coordinates"),
        (["cafe"], {"speed": 0}, "speed=0 must be a positive"),
        (["cafe"], {"cost": "route", "weights": (0, 1, 0)}, "both are 0"),
    ],
)
def test_bad_input_gets_one_clear_message(engine, wishes, options, message):
    with pytest.raises(QueryError, match=message):
        engine.search(wishes, **HERE, **options)


def test_an_end_that_cannot_be_reached():
    engine = planar_engine((1, 0, "a"), distance=lambda a, b: np.where(b[:, 0] < 0, np.inf, np.abs(a - b).sum(axis=1)))
    with pytest.raises(QueryError, match="The end cannot be reached: -5,0"):
        engine.search(["a"], **HERE, end=(-5, 0))


def crowd(seed, kinds, each):
    points = np.random.default_rng(seed).random((kinds * each, 2))
    return [(x, y, f"t{number % kinds}") for number, (x, y) in enumerate(points)], [f"t{n}" for n in range(kinds)]


def test_past_the_time_limit_the_bound_is_true(monkeypatch):
    for seed in range(4):
        places, keywords = crowd(seed, 12, 20)
        engine = planar_engine(*places)
        best = engine.search(keywords, **HERE, end=(1, 1), time_limit=60)
        with monkeypatch.context() as patch:
            patch.setattr(search, "SLICE", 5_000)
            hurried = engine.search(keywords, **HERE, end=(1, 1), time_limit=0)
        assert (best.status, hurried.status, len(hurried.matches)) == ("optimal", "approximate", 12)
        assert 0 < hurried.lower_bound <= best.cost <= hurried.cost


def test_too_many_places_for_a_distance_that_is_no_metric(monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLED", 10)
    places, keywords = crowd(0, 3, 30)
    answer = planar_engine(*places, distance=lambda a, b: np.abs(a - b).sum(axis=1)).search(
        keywords, **HERE, end=(1, 1)
    )
    assert (answer.status, answer.lower_bound, "`triangle`" in answer.warnings[0]) == ("approximate", 0, True)


@pytest.mark.parametrize("mode", ["walk", "drive"])
def test_streets_with_their_own_times_equal_brute_force(mode, monkeypatch):
    """The deadline lies between the quickest trips, so that true times decide."""
    monkeypatch.setattr("recoskq_trips.pool._MOST_REFUSED", 1)
    engine = recoskq.Engine("helsinki", similarity="exact", distance=f"network:mode={mode}")
    terms, start, places = ["tourism=museum", "amenity=cinema", "amenity=library"], (60.1699, 24.9384), engine.places
    choices = [
        [(p.lat, p.lon) for p in places if term in p.terms and "opening_hours" not in p.attributes] for term in terms
    ]
    pairs = list(itertools.permutations({start, *itertools.chain(*choices)}, 2))
    legs = dict(zip(pairs, engine.metric.function.legs(*np.array(pairs).transpose(1, 0, 2)), strict=True))
    orders = (order for group in itertools.product(*choices) for order in itertools.permutations(group))
    ways = ([legs[pair] for pair in itertools.pairwise([start, *order, start]) if pair in legs] for order in orders)
    trips = [(sum(leg[0] for leg in way), sum(leg[1] or math.inf for leg in way)) for way in ways]
    with_hours = [place.id for place in places if "opening_hours" in place.attributes]
    quickest, shortest = min(seconds for _, seconds in trips), min(trips)[1]
    for seconds in (quickest - 1, quickest + 1, shortest - 1, shortest + 1):
        wishes = [Wish(term, stay=(3600 - seconds) / 180) for term in terms]
        times = {"depart": DAY + "10:00", "until": DAY + "11:00"}
        answer = engine.search(wishes, lat=start[0], lon=start[1], end="start", exclude=with_hours, **times)
        fitting = [length for length, taken in trips if taken <= seconds]
        assert (answer.status, len(answer.matches)) == ("optimal", 3 if fitting else 2)
        assert not fitting or answer.route.length == pytest.approx(min(fitting))


def test_the_command_line(cli):
    words = "museum", "cafe:after=museum,stay=15", "--data", "helsinki", "--similarity", "exact", "--at", "Kiasma"
    status, out, _ = cli("search", *words, "--end", "60.17,24.94", "--depart", DAY + "12:00", "--format", "json")
    route = json.loads(out)["route"]
    assert (status, [entry["stay"] for entry in route["timetable"]], route["end"]["position"]) == (
        0,
        [90, 15],
        [60.17, 24.94],
    )
