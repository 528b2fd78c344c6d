"""A trip's timetable in each format."""

import csv
import datetime
import io
import pickle
from xml.etree import ElementTree

import pytest
from icalendar import Calendar

import recoskq
from recoskq import Wish
from serving import client_of

HELSINKI = 60.17, 24.94
WISHES = [Wish("museum", stay=60), Wish("cafe", stay=30, after="museum"), Wish("bar", stay=10)]
# The museum is 500 m away, the cafe 500 m further, and the hotel as far again: five minutes each.
TRIP = {"end": "Hotel", "speed": 100, "depart": "2027-01-05T09:45", "until": "2027-01-05T12:00"}
STEP = 500 / 111_195


def engine_at(lat, lon, museum="Museum", opens="10:00-18:00"):
    hours = [{"opening_hours": opens}, {}, {}, {"opening_hours": "20:00-23:00"}]
    positions = [(lat + STEP * number, lon) for number in range(1, 5)]
    terms, names = [["museum"], ["cafe"], ["hotel"], ["bar"]], [museum, "Cafe", "Hotel", "Bar"]
    return recoskq.Engine(recoskq.Places(positions, terms, names=names, attributes=hours), similarity="exact")


def trip_at(lat, lon, museum="Museum", opens="10:00-18:00", **options):
    return engine_at(lat, lon, museum, opens).search(WISHES, lat=lat, lon=lon, **TRIP | options)


@pytest.fixture(scope="module")
def trip():
    return trip_at(*HELSINKI)


def events(answer):
    return Calendar.from_ical(answer.to_ics()).events


def spans(answer):
    return [f"{event.start:%H:%M}-{event.end:%H:%M}" for event in events(answer)]


def test_csv_is_the_timetable(trip):
    rows = list(csv.DictReader(io.StringIO(trip.to_csv())))
    assert [
        (row["kind"], row["name"], *(row[time][11:16] for time in ("arrive", "leave", "closes"))) for row in rows
    ] == [
        ("start", "", "", "09:45", ""),
        ("stop", "Museum", "09:50", "11:00", "18:00"),
        ("stop", "Cafe", "11:05", "11:35", ""),
        ("end", "Hotel", "11:40", "", ""),
        ("unmatched", "", "", "", ""),
    ]
    assert (rows[-1]["keyword"], rows[-1]["reason"], rows[-1]["detail"]) == ("bar", "no_time", trip.unmatched[0].detail)


def test_the_columns_of_a_frame_add_up_to_the_trip():
    pytest.importorskip("pandas")
    wishes = [Wish("museum", stay=20), Wish("museum", stay=40), "bar"]
    answer = engine_at(*HELSINKI).search(wishes, lat=HELSINKI[0], lon=HELSINKI[1], **TRIP)
    frame = answer.to_frame()
    assert list(frame["stop"].dropna()) == [1, 1]
    assert frame["leg_length"].sum() == pytest.approx(answer.route.length)
    minutes = (frame["arrive"].max() - frame["leave"].min()) / datetime.timedelta(minutes=1)
    assert frame["wait"].sum() + frame["stay"].sum() + frame["leg_seconds"].sum() / 60 == pytest.approx(
        minutes, abs=0.1
    )


def test_geojson(trip):
    museum, cafe, end, route = (feature["properties"] for feature in trip.to_geojson()["features"])
    assert (museum["arrive"], round(museum["wait"]), museum["closes"][11:]) == ("2027-01-05T09:50:00", 10, "18:00:00")
    assert (cafe["hours"], end["kind"], end["name"], end["arrive"]) == ("unknown", "end", "Hotel", route["finish"])
    assert trip.unmatched[0].detail in route["unmatched"]


def test_gpx(trip):
    gpx = ElementTree.fromstring(trip.to_gpx())
    assert [[child.text for child in point] for point in gpx.iterfind("{*}rte/{*}rtept")] == [
        ["2027-01-05T07:45:00Z", "Start"],
        ["2027-01-05T07:50:00Z", "Museum", "Arrive 09:50, wait 10 min, leave 11:00, closes 18:00. museum: museum"],
        ["2027-01-05T09:05:00Z", "Cafe", "Arrive 11:05, leave 11:35, hours unknown. cafe: cafe"],
        ["2027-01-05T09:40:00Z", "End: Hotel", "Arrive 11:40."],
    ]
    assert trip.unmatched[0].detail in gpx.findtext("{*}rte/{*}desc")


def test_the_calendar(trip):
    found = events(trip)
    assert [event["summary"] for event in found] == [
        "Set off for Museum",
        "Museum (museum)",
        "Cafe (cafe)",
        "On to Hotel",
    ]
    assert spans(trip) == ["07:45-07:50", "08:00-09:00", "09:05-09:35", "09:35-09:40"]
    assert trip.unmatched[0].detail in found[0]["description"]
    assert "closes 18:00" in found[1]["description"]
    ids = [event.uid for event in found]
    assert [event.uid for event in events(pickle.loads(pickle.dumps(trip)))] == ids
    assert len({*ids, *(event.uid for event in events(trip_at(*HELSINKI, depart="2027-01-05T09:00")))}) == 8


@pytest.mark.parametrize(
    ("position", "day", "instant"),
    [
        (HELSINKI, "2027-07-06", "2027-07-06T06:45"),
        ((36.11, -115.17), "2027-01-05", "2027-01-05T17:45"),
        ((27.7, 85.32), "2027-01-05", "2027-01-05T04:00"),
        ((-36.86, 174.76), "2027-01-05", "2027-01-04T20:45"),
    ],
)
def test_instants_are_those_of_the_trips_zone(position, day, instant):
    answer = trip_at(*position, depart=f"{day}T09:45", until=None)
    assert events(answer)[0].start == datetime.datetime.fromisoformat(f"{instant}Z")
    assert f"<time>{instant}:00Z</time>" in answer.to_gpx()


def test_events_keep_their_order_when_the_clocks_skip_an_hour():
    answer = trip_at(*HELSINKI, opens="24/7", depart="2027-03-28T02:35", until="2027-03-28T06:00")
    assert spans(answer) == ["00:35-00:40", "00:40-01:00", "01:00-01:15", "01:15-01:20"]


@pytest.mark.parametrize("name", ["a;b,c\\n", "C:\\New", "x\r\nEND:VEVENT\r\nBEGIN:VALARM", "Кафе ☕" * 40])
def test_names_stay_text_in_a_calendar(name):
    answer = trip_at(51.47, -1e-5, name)
    shown = name.replace("\r", "\\r").replace("\n", "\\n")
    assert [event["location"].replace("\u200b", "") for event in events(answer)] == [shown, shown, "Cafe", "Hotel"]
    assert max(map(len, answer.to_ics().encode().split(b"\r\n"))) <= 75
    assert ";-0.0000100\r\n" in answer.to_ics()


def test_planar_data_has_floating_times():
    engine = recoskq.Engine(recoskq.Places([(300, 400)], [["a"]], planar=True), similarity="exact")
    stop = events(engine.search([Wish("a", stay=0)], x=0, y=0, speed=100, depart="2027-01-05T10:00"))[1]
    assert (stop.start, "dtend" in stop, "geo" in stop) == (datetime.datetime(2027, 1, 5, 10, 5), False, False)


def test_a_trip_with_no_times_has_stays_and_no_calendar():
    answer = trip_at(*HELSINKI, depart=None, until=None)
    assert ("Stay 1 h 0 min." in answer.to_gpx(), "<time>" in answer.to_gpx()) == (True, False)
    with pytest.raises(recoskq.QueryError, match="--depart"):
        answer.to_ics()


def test_files_say_why_nothing_fits():
    answer = engine_at(*HELSINKI).search(["bar"], lat=HELSINKI[0], lon=HELSINKI[1], **TRIP)
    detail = answer.unmatched[0].detail
    assert [row["detail"] for row in csv.DictReader(io.StringIO(answer.to_csv()))] == [detail]
    assert (detail in answer.to_gpx(), events(answer)) == (True, [])


def test_an_end_that_is_a_street_has_its_name(helsinki):
    answer = helsinki.search(["museum"], at="Ateneum", end="mikonkatu", depart=TRIP["depart"])
    assert (answer.route.end.place, answer.to_dict()["route"]["end"]["name"]) == (None, "Mikonkatu")
    assert all("Mikonkatu" in text for text in (str(answer), answer.to_gpx(), answer.to_csv()))
    assert events(answer)[-1]["summary"] == "On to Mikonkatu"


def test_the_command_and_the_server_give_the_calendar(cli, helsinki):
    asked = {"keywords": ["museum"], "at": "Ateneum", "depart": TRIP["depart"]}
    flags = "--data", "helsinki", "--at", "Ateneum", "--depart", TRIP["depart"], "--format", "ics"
    with client_of({"default": helsinki}) as client:
        reply = client.post("/api/search", json=asked | {"format": "ics"})
        assert client.post("/api/search", json=asked | {"format": "ics", "depart": None}).status_code == 422
    assert reply.headers["content-type"] == "text/calendar; charset=utf-8"
    for text in (reply.text, cli("search", "museum", *flags)[1]):
        assert Calendar.from_ical(text).events[1].uid == events(helsinki.search(**asked))[1].uid
