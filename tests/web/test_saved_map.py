"""The self-contained file and the notebook's display, in a browser."""

import pickle
import re

import pytest

import recoskq
from browsing import PHONE, expect, expect_accessible, watched_page
from serving import HERE, MARKUP, town
from visiting import AT, expect_stops


@pytest.fixture
def saved(tmp_path):
    """Writes a document, and gives its address."""

    def save(document):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        file.write_text(document, "utf-8-sig")
        return file.as_uri()

    return save


def expect_markup_as_text(frame, answer):
    expect_stops(frame, answer)
    expect(frame.locator(".unmatched")).to_contain_text(MARKUP[1])
    expect(frame.locator(".leaflet-control-attribution")).to_contain_text(MARKUP[1])
    frame.locator(".stops button", has_text="onerror").click()
    expect(frame.locator(".leaflet-popup strong")).to_have_text(MARKUP[1])
    expect(frame.locator("body b, img[src=x]")).to_have_count(0)


def test_markup_stays_text_in_the_file_and_in_a_notebook(page, saved):
    engine = recoskq.Engine(town(), similarity="exact")
    answer = engine.search(["cafe", "park", "<b>museum</b>", MARKUP[1]], **HERE)
    assert len(answer.places) == 3
    page.goto(saved(answer.to_html()))
    expect_markup_as_text(page, answer)
    assert page.title() == "cafe, park, <b>museum</b>"
    other = pickle.loads(pickle.dumps(engine.search(["cafe"], lat=60.172, lon=24.936)))
    page.goto(saved(answer._repr_html_() + other._repr_html_()))
    expect_markup_as_text(page.frame_locator("iframe >> nth=0"), answer)
    expect_stops(page.frame_locator("iframe >> nth=1"), other)


def test_a_map_with_no_streets_names_the_places_that_no_pin_covers(page, saved):
    names = ["Stop", "<b>Bold</b>"]
    places = recoskq.Places([(4, 4), (1, 3)], [["a"], ["b"]], names=names, planar=True)
    page.goto(saved(recoskq.Engine(places, similarity="exact").search(["a"], x=0, y=0).to_html()))
    expect(page.locator(".map-name")).to_have_text(names[1:])


def test_the_command_writes_a_file_with_streets_and_alternatives(page, cli, helsinki, saved):
    words = f"search sushi park --data helsinki --at {AT} --similarity exact --top 2 --format html"
    status, document, _ = cli(*words.split())
    assert status == 0
    page.goto(saved(document))
    answer = helsinki.search(["sushi", "park"], **HERE, top=2)
    expect_stops(page, answer)
    expect(page.locator(".map-name", has_text=re.compile("katu|tie")).first).to_be_attached()
    page.get_by_label("Next plan").click()
    expect_stops(page, answer.alternatives[0])


def test_each_friend_finds_their_own_way_stops_and_total(browser, helsinki, saved):
    engine = recoskq.Engine(helsinki.places, similarity="exact", distance="network")
    people = [recoskq.Person("sushi", at=AT, name="Ana"), recoskq.Person("museum", at="Kiasma", name="<b>Ben</b>")]
    answer = engine.search_group(people, end="start")
    route = answer.route
    with watched_page(browser, viewport=PHONE) as page:
        page.goto(saved(answer.to_html()))
        entries = page.locator(".visits li")
        expect(entries.locator("strong")).to_have_text(["Ana", "<b>Ben</b>"])
        for entry, person, visit, home in zip(entries.all(), people, answer.people, route.ways_home, strict=True):
            alone = recoskq.Wish("it", place=route.stops[0].id)
            there = engine.search([alone], at=person.at).route.length
            own = route.stops.index(visit.matches[0].place) + 1
            expect(entry).to_contain_text(f"To the meeting point: {there:.0f} m")
            expect(entry).to_contain_text(f": {own}.")
            total = there + route.length + home.length
            expect(entry).to_contain_text(
                f"In all: {total:.0f} m" if total < 999.5 else f"In all: {total / 1000:.3g} km"
            )
            expect(page.locator(f"[data-stop='{own}'] .why")).to_contain_text(f"for {person.name}")
        expect(page.locator("#map .approach")).to_have_count(2)
        expect_accessible(page)
        page.goto(saved(pickle.loads(pickle.dumps(answer)).to_html()))
        expect(entries.first).to_contain_text("For the wishes of")
        expect(entries.first).not_to_contain_text("In all")


def test_a_file_shows_a_route_across_the_antimeridian_and_an_answer_with_no_match(page, saved):
    engine = recoskq.Engine(recoskq.Places([(-16, 179.999), (-16, -179.999)], [["a"], ["b"]]), similarity="exact")
    for keywords in (["zebra"], ["a", "b"]):
        page.goto(saved(engine.search(keywords, at="-16,179.998").to_html()))
        expect(page.locator("h2")).to_contain_text("2 stops · 321 m" if "a" in keywords else "No plan")
    expect(page.locator(".leaflet-control-scale")).to_have_text(re.compile(r"^\d+ m"))
    west, east = (pin.bounding_box()["x"] for pin in page.locator("#map .pin.stop").all())
    assert east - west > 100


def test_a_file_shows_a_timetable_whatever_the_browsers_zone(browser, saved):
    positions, hours = [(60.1745, 24.94), (60.179, 24.94), (60.18, 24.94)], ["10:00-01:00", "", "20:00-23:00"]
    places = recoskq.Places(
        positions,
        [["a", "c"], ["b"], ["d"]],
        names=[MARKUP[0], "B", "D"],
        attributes=[{"opening_hours": each} for each in hours],
    )
    wishes = [{"keyword": "a"}, {"keyword": "b", "after": "a"}, {"keyword": "c", "after": "b"}, "d"]
    times = {"depart": "2027-01-05T09:45", "until": "2027-01-05T13:00", "speed": 100}
    answer = recoskq.Engine(places, similarity="exact").search(wishes, at="60.17,24.94", end="start", **times)
    with watched_page(browser, timezone_id="Pacific/Auckland", locale="en-GB") as page:
        page.goto(saved(answer.to_html()))
        expect(page.locator(".stops strong")).to_have_text([MARKUP[0], "B", MARKUP[0], "Back at the start"])
        expect(page.locator(".stops mark")).to_have_text(["a", "b", "c"])
        expect(page.locator(".span")).to_contain_text("5 Jan · 09:45–11:45")
        spans = ["09:50–10:30 with a wait of 10 min", "10:35–11:05", "11:10–11:40", "11:45"]
        expect(page.locator(".times")).to_have_text(spans)
        expect(page.locator(".clock")).to_contain_text(["5 Jan 10:00–01:00", "Hours unknown", "5 Jan 10:00–01:00"])
        expect(page.locator(".unmatched")).to_contain_text(answer.unmatched[0].detail)
