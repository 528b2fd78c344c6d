import datetime
import json
import random
from zoneinfo import ZoneInfo

import numpy as np
import pytest
import shapely
from opening_hours import OpeningHours

import oracle
import recoskq
from conftest import ids
from oracle import Oracle, every_cost, random_case
from recoskq.filters.hours import OPEN, Timetable

FRIDAY_NOON = "2027-01-08T12:00"


def street(*described, **parts):
    """Cafés in a row, a hundred metres apart and numbered from the west, each with these attributes."""
    positions = [(60.17, 24.94 + 0.0018 * number) for number in range(1, len(described) + 1)]
    terms = [["cafe", *place.pop("terms", [])] for place in described]
    names = [place.pop("name", None) for place in described]
    places = recoskq.Places(positions, terms, names=names, attributes=described)
    engine = recoskq.Engine(places, similarity="exact", **parts)
    return lambda **filters: engine.search(["cafe"], lat=60.17, lon=24.94, **{"top": 9, **filters})


def taken(answer):
    return [id_ for group in (answer, *answer.alternatives) for id_ in ids(group)]


@pytest.mark.parametrize("index", ["irtree", "rtree"])
@pytest.mark.parametrize("distance", [oracle.euclidean, oracle.one_way])
def test_a_filtered_answer_is_the_optimum_over_the_places_left(index, distance):
    spec, reasons = "euclidean" if distance is oracle.euclidean else oracle.vectorised(distance, lower_bound=0.5), set()
    for seed in range(12):
        case, rng = random_case(f"filter {seed}", places=(10, 30), keywords=(1, 3)), random.Random(seed)
        engine = case.engine(index=index, distance=spec)
        for options in every_cost(seed):
            excluded = rng.sample(range(len(case.terms)), rng.randint(0, 6))
            radius, east, term = rng.choice([None, 2.1, 3.3]), rng.choice([3, 9]), rng.choice(["t0", "t9"])
            truth = Oracle(case, distance, options)
            left = {
                place
                for place, (x, _) in enumerate(case.positions)
                if place not in excluded and x <= east and term not in case.terms[place]
                if truth.reach[place] <= (radius or 99)
            }
            gaps = {word: {place: gaps[place] for place in left & gaps.keys()} for word, gaps in truth.gaps.items()}
            truth.gaps = {word: of_word for word, of_word in gaps.items() if of_word}
            filters = {"radius": radius, "exclude": excluded, "area": (-1, -1, east, 9), "exclude_terms": [term]}
            answer = case.search(engine, options, top=2, **filters)
            costs = [group.cost for group in (answer, *answer.alternatives) if group.matches]
            assert costs == pytest.approx(truth.ranking()[:2], rel=1e-8, abs=1e-10)
            if answer.matches:
                assert {match.keyword for match in answer.matches} == truth.gaps.keys()
                assert truth.better_move(oracle.assignment(answer)) is None
            if distance is oracle.euclidean:
                lost = {entry.keyword for entry in answer.unmatched if entry.reason == "filtered"}
                assert lost == gaps.keys() - truth.gaps.keys()
            reasons |= {entry.reason for entry in answer.unmatched}
    assert "filtered" in reasons


def test_attribute_values():
    search = street(
        {"wheelchair": "no"}, {}, {"Wheelchair": "Limited"}, {"wheelchair": True}, {"terms": ["wheelchair=yes"]}
    )
    assert taken(search(where={"wheelchair": "yes"})) == taken(search(where={"wheelchair": True})) == ["4", "5"]
    assert taken(search(where=["wheelchair=yes,limited"])) == ["3", "4", "5"]
    assert taken(search(where="wheelchair=*")) == ["1", "3", "4", "5"]
    answer = search(where={"wheelchiar": "yes"})
    assert (answer.status, answer.unmatched[0].reason) == ("no_match", "filtered")
    assert "'wheelchiar'" in answer.warnings[0]
    assert "wheelchair" in answer.warnings[0]
    assert "'no', 'Limited'" in search(where="wheelchair=oui").warnings[0]


def test_numbers_keep_their_signs_and_decimals():
    search = street({"level": "-1"}, {"level": "1"}, {"level": "1.0"}, {"level": "0;1"}, {"level": "10"})
    assert taken(search(where={"level": 1})) == ["2", "3", "4"]
    assert taken(search(where="level=-1")) == ["1"]


def test_places_are_excluded_by_id_name_brand_or_term():
    search = street({"name": "Café Über"}, {"brand": "Beans"}, {"terms": ["amenity=fast_food"]}, {}, {})
    assert taken(search(exclude=["cafe uber", "beans", 4], exclude_terms="fast food")) == ["5"]
    assert len(search(exclude="Nowhere", exclude_terms=["fast fod"]).warnings) == 2


def test_opening_hours():
    hours = ["Mo-Fr 09:00-17:00", "Fr 20:00-03:00", "", "ask Anna", "24/7; PH off", "sunrise-sunset"]
    search = street(*({"opening_hours": text} for text in hours))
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
    assert "'opening_hours'" in street({"Öffnung": "24/7"})(open_at=FRIDAY_NOON).warnings[0]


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
        ("Mon-Fri 9:00-5:00", (60.17, 24.94), FRIDAY_NOON, "unknown"),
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
    texts = ["Sa 20:00-05:30; PH off", "Su 00:00-01:10,06:00-24:00", "sunrise-sunset", "24/7", "PH,Su 09:05-09:35"]
    midnight = datetime.datetime.fromisoformat(day[:10]).replace(tzinfo=ZoneInfo("UTC") if "Z" in day else None)
    timetable = Timetable(texts, np.arange(5), np.full((5, 2), (60.15, 24.95)), midnight)
    rules = [OpeningHours(text, coords=(60.15, 24.95)) for text in texts]
    for time in (midnight + datetime.timedelta(minutes=minute) for minute in range(0, 1440, 5)):
        assert (timetable.states(time) == OPEN).tolist() == [rule.is_open(time) for rule in rules], time


def test_every_form_of_an_area(tmp_path):
    search, box = street({}, {}, {}, {}), shapely.box(24.943, 60.1, 24.946, 60.2)
    feature = {"type": "Feature", "properties": {}, "geometry": box.__geo_interface__}
    file = tmp_path / "old town (2).geojson"
    file.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}), encoding="utf-8-sig")
    corners = ["60.1,24.943,60.2,24.946", (60.2, 24.946, 60.1, 24.943), [(60.1, 24.943), (60.2, 24.946)]]
    for area in [*corners, box, box.wkt, feature, json.dumps(feature), file, str(file)]:
        assert taken(search(area=area)) == ["2", "3"]
    assert "latitudes first" in search(area="24.943,60.1,24.946,60.2").warnings[0]


def test_an_area_across_the_antimeridian():
    engine = recoskq.Engine(recoskq.Places([(0, 179.5), (0, -179.4), (0, 170)], [["a"]] * 3), similarity="exact")
    for area in ((-1, 179, 1, -179), shapely.box(179, -1, 181, 1)):
        assert taken(engine.search(["a"], lat=0, lon=180, area=area, top=3)) == ["1", "2"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"radius": -1}, "radius=-1"),
        ({"radius": 10**400}, "must be a distance"),
        ({"area": "~nobody here/x"}, "No such file"),
        ({"area": "1,2,3"}, "four numbers"),
        ({"area": "POINT (1 2)"}, "no polygon"),
        ({"area": {"type": "Polygon"}}, "cannot be used"),
        ({"area": "missing.geojson"}, "No such file"),
        ({"area": (385000, 6672000, 386000, 6673000)}, "not in degrees"),
        ({"where": "wheelchair"}, "wheelchair=yes"),
        ({"where": {"wheelchair": None}}, "one or more values"),
        ({"exclude": [None]}, "exclude holds None"),
        ({"open_at": "2027-01-08"}, "date with a time"),
        ({"open_at": "2027-13-08 10:00"}, "date with a time"),
        ({"unknown_hours": "drop"}, "needs a time"),
    ],
)
def test_a_bad_filter_is_named(filters, message):
    with pytest.raises(recoskq.QueryError, match=message):
        street({})(**filters)


def test_filters_on_the_command_line(cli):
    query = ["search", "cafe", "museum", "--data", "helsinki", "--similarity", "exact", "--at", "60.1699,24.9384"]
    flags = ["--where", "wheelchair=yes", "--open-at", FRIDAY_NOON, "--unknown-hours", "drop", "--radius", 900]
    status, out, _ = cli(*query, *flags, "--format", "json")
    matches = json.loads(out)["matches"]
    assert (status, len(matches)) == (0, 2)
    assert {(match["place"]["attributes"]["wheelchair"], match["hours"]) for match in matches} == {("yes", "open")}
    assert cli(*query, "--radius", 1)[0] == 1


def test_the_hour_that_comes_twice_in_autumn():
    search = street({"opening_hours": "Mo-Su 02:30-03:30"}, {"opening_hours": "24/7"})
    # In Helsinki these are 03:15 and 03:30 in summer time, then both again in winter time.
    times = ("00:15", "00:30", "01:15", "01:30")
    assert [ids(search(open_at=f"2027-10-31T{time}Z", top=1)) for time in times] == [["1"], ["2"], ["1"], ["2"]]
