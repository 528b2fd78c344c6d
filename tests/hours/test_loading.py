"""What a load says of hours, and the hours that readers write."""

import json

import pytest

import recoskq
from conftest import python


def table(folder, *hours):
    file = folder / "places.csv"
    rows = "".join(f'p{number},60.17,24.94,cafe,"{text}"\n' for number, text in enumerate(hours, 1))
    file.write_text("id,lat,lon,keywords,opening_hours\n" + rows, encoding="utf-8")
    return file


def notes(caplog):
    return [message for message in caplog.messages if "opening hours" in message]


def test_a_load_counts_and_shows_the_hours_that_it_cannot_read(tmp_path, caplog, cli):
    places = recoskq.load(table(tmp_path, "24/7", "ask Anna", "", "ask Anna", "Mo – Fr 9:00–17:00", "10-18", "x", "y"))
    (note,) = notes(caplog)
    assert "5 of 7 places" in note
    assert "'ask Anna' (id 'p2'); '10-18' (id 'p6'); 'x' (id 'p7')." in note
    places.save(tmp_path / "saved")
    recoskq.load(tmp_path / "saved")
    recoskq.load(places)
    assert notes(caplog) == [note]
    assert "5 of 7 places" in cli("info", tmp_path / "saved")[1]


def test_readable_hours_get_no_note(tmp_path, caplog):
    recoskq.load(table(tmp_path, "24/7", "Mo-Fr 9:00-5:00", "sunrise-sunset; PH off"))
    assert notes(caplog) == []


@pytest.mark.parametrize(
    "text", ["Mo 10:00-12:00; " * 700, "24/7; " + "; ".join(f"PH +{days} days off" for days in range(1, 6))]
)
def test_hours_past_the_limits_are_reported(tmp_path, caplog, text):
    recoskq.load(table(tmp_path, text))
    assert len(notes(caplog)) == 1


def test_a_reader_that_makes_no_report_is_covered(caplog):
    class Reader:
        places = recoskq.Places([(60, 24)], [["cafe"]], attributes=[{"Opening Hours": "mornings"}])

        def accepts(self, source):
            return True

        def read(self, source, planar):
            return self.places

    assert "'mornings'" in recoskq.load("anything", reader=Reader()).reports[0].notes[0]
    assert len(notes(caplog)) == 1
    assert Reader.places.reports == ()


@pytest.mark.parametrize(("hours", "imported"), [("", "[]"), ("24/7; PH off", "['opening_hours']")])
def test_a_load_imports_only_what_its_hours_need(tmp_path, hours, imported):
    code = "import sys, recoskq; recoskq.load(sys.argv[1]); print([*{'opening_hours', 'holidays'} & {*sys.modules}])"
    assert python("-c", code, table(tmp_path, hours)).stdout.strip() == imported


def bar(folder, **members):
    file = folder / "bar.jsonld"
    place = {"@context": "https://schema.org", "@id": "urn:bar", "name": "bar", "lat": 40.4, "lon": -3.7, **members}
    file.write_text(json.dumps(place), encoding="utf-8")
    return recoskq.load(file)


NIGHT = {"dayOfWeek": "Saturday", "opens": "20:00", "closes": "04:00"}
SHUT = {"opens": "00:00", "closes": "00:00"}
DATED = {"validFrom": "2027-01-17", "validThrough": "2027-01-17"}


@pytest.mark.parametrize(
    "members",
    [
        {"openingHours": ["Sa 20:00-04:00", "Su 12:00-18:00"]},
        {"openingHoursSpecification": [NIGHT, SHUT | {"dayOfWeek": "Sunday"}]},
        {"openingHoursSpecification": [NIGHT, DATED | {"opens": "12:00", "closes": "18:00"}]},
        {"openingHoursSpecification": NIGHT, "specialOpeningHoursSpecification": SHUT | DATED},
        {"openingHoursSpecification": NIGHT | {"validFrom": "2027-01-01", "validThrough": "2027-01-16"}},
    ],
)
def test_rdf_keeps_saturday_night(tmp_path, members):
    engine = recoskq.Engine(bar(tmp_path, **members), similarity="exact")
    assert engine.search(["bar"], lat=40.4, lon=-3.7, open_at="2027-01-17 03:00").matches[0].hours == "open"


@pytest.mark.parametrize(
    ("period", "shown"), [(NIGHT | {"closes": "late"}, "late"), ({"opens": "20:00"}, "0 values of closes")]
)
def test_rdf_hours_that_cannot_be_read_are_reported(tmp_path, caplog, period, shown):
    bar(tmp_path, openingHoursSpecification=period)
    (note,) = notes(caplog)
    assert shown in note
    assert "urn:bar" in note
