"""The page, the self-contained file and the notebook's display, in a browser."""

import pickle
import re
from urllib.parse import urlencode

import pytest
from icalendar import Calendar

import recoskq
from browsing import PHONE, chromium, expect, watched_page
from conftest import planar_engine
from serving import HERE, MARKUP, client_of, running, town

AT = "60.1699,24.9384"
INK = """canvas => new Set(new Uint32Array(
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))"""
HAS_ROADS = f"() => [...document.querySelectorAll('canvas')].some(canvas => ({INK})(canvas).has(0xffffffff))"
HAS_DOTS = f"() => [...document.querySelectorAll('canvas')].some(canvas => ({INK})(canvas).size > 1)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page


@pytest.fixture(scope="module")
def blocks(helsinki):
    return recoskq.Engine(helsinki.places, similarity="exact", distance="manhattan")


@pytest.fixture(scope="module")
def site(helsinki, blocks):
    with client_of({"default": helsinki, "blocks": blocks}) as client:
        yield str(client.base_url)


def link(site, **fields):
    return f"{site}/#{urlencode({'at': AT, **fields})}"


def expect_stops(page, *answers):
    stops = [stop for answer in answers for stop in answer.route.stops]
    expect(page.locator(".stops strong")).to_have_text([stop.name or f"Unnamed ({stop.id})" for stop in stops])
    numbers = [str(number + 1) for answer in answers for number in range(len(answer.places))]
    expect(page.locator("#map .pin.stop")).to_have_text(numbers)


def eventually(page, script):
    """Playwright's own waiting for a script needs `eval`, which the page's policy forbids."""
    for _ in range(200):
        if page.evaluate(script):
            return
        page.wait_for_timeout(100)
    raise AssertionError(script)


def position(page, label="Position"):
    return page.get_by_label(label, exact=True).input_value()


def test_a_search_by_keyboard_alone(page, site, helsinki):
    page.goto(site)
    wishes = page.get_by_role("combobox", name="Wishes")
    expect(page.locator("#examples button")).to_have_count(6)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("park, sus")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["sushi"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(wishes).to_have_value("park, sushi, ")
    page.keyboard.press("Tab")
    page.keyboard.type("Ateneum")
    page.keyboard.press("Enter")
    answer = helsinki.search(["park", "sushi"], at="Ateneum", top=5, diverse=True)
    expect_stops(page, answer)
    expect(page.locator(".stops")).to_contain_text("sushi cuisine=sushi")
    expect(page.locator(".parts dd").first).to_have_text(f"{answer.parts.reach:.0f} m")
    page.get_by_label("Next alternative").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect_stops(page, answer.alternatives[1])
    page.locator("#map").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Position", exact=True)).to_have_value(re.compile(r"60\.\d+, 24\.\d+"))
    expect_stops(page, helsinki.search(["park", "sushi"], at=position(page)))


def test_clicking_and_dragging_move_the_position(page, site, helsinki):
    page.goto(link(site, q="cafe, museum"))
    expect_stops(page, helsinki.search(["cafe", "museum"], **HERE))
    eventually(page, HAS_ROADS)
    expect(page.locator(".map-name").first).to_be_attached()
    page.locator(".stops button").first.click()
    expect(page.locator(".leaflet-popup")).to_be_visible()
    page.mouse.click(1100, 700)
    assert position(page) == AT
    page.mouse.click(1100, 600)
    clicked = position(page)
    assert clicked != AT
    expect(page.locator("#reports")).to_have_attribute("aria-busy", "false")
    expect_stops(page, helsinki.search(["cafe", "museum"], at=clicked))
    page.get_by_title("Your position").hover()
    page.mouse.down()
    page.mouse.move(600, 200, steps=3)
    page.mouse.up()
    assert position(page) != clicked
    expect_stops(page, helsinki.search(["cafe", "museum"], at=position(page)))


def test_suggestions_weights_gpx_and_the_shared_link(page, site, helsinki):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(link(site, q="museum, library, Sushii"))
    expect(page.locator(".unmatched")).to_contain_text("Sushii is not a word")
    page.locator(".unmatched").get_by_role("button", name="sushi").click()
    expect(page.get_by_role("combobox", name="Wishes")).to_have_value("museum, library, sushi")
    page.get_by_label("Close together").fill("0")
    keywords = ["museum", "library", "sushi"]
    answer = helsinki.search(keywords, **HERE, weights=(5, 0, 5), top=5, diverse=True)
    assert answer.places != helsinki.search(keywords, **HERE).places
    expect_stops(page, answer)
    page.get_by_label("Previous alternative").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download GPX").click()
    assert download.value.path().read_text("utf-8") == answer.alternatives[-1].to_gpx()
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#share")).to_have_text("Link copied")
    shared = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(shared)
    expect_stops(page, answer.alternatives[-1])
    expect(page.get_by_label("Close together")).to_have_value("0")


def test_backends_are_switched_and_compared(page, site, helsinki, blocks):
    page.goto(link(site, q="museum, sushi", backend="gone"))
    straight, by_blocks = (engine.search(["museum", "sushi"], **HERE) for engine in (helsinki, blocks))
    expect(page.locator(".parts dd").first).to_have_text(f"{straight.parts.reach:.0f} m")
    page.get_by_label("Search with").select_option("blocks")
    expect(page.locator(".parts dd").first).to_have_text(f"{by_blocks.parts.reach:.0f} m")
    page.get_by_label("Compare with").select_option("default")
    expect_stops(page, by_blocks, straight)
    expect(page.locator(".backend")).to_have_text(["blocks (exact, manhattan)", "default (exact, haversine)"])


def test_a_group_at_phone_width(browser, site, helsinki):
    with watched_page(browser, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        page.goto(link(site, q="sushi"))
        expect_stops(page, helsinki.search(["sushi"], **HERE))
        page.get_by_role("button", name="Add a person").tap()
        page.keyboard.type("museum\n")
        people = [{"keywords": "sushi", "at": AT}, {"keywords": "museum", "at": position(page, "Position of person B")}]
        expect_stops(page, helsinki.search_group(people))
        expect(page.locator("#map .pin.person")).to_have_text(["A", "B"])
        page.get_by_label("Serve").select_option("1")
        expect(page.locator(".visits")).to_contain_text("not served")
        assert page.evaluate("[document.body, panel].map(node => node.scrollWidth)") == [PHONE["width"]] * 2
        page.get_by_label("Remove person A").tap()
        expect_stops(page, helsinki.search(**people[1]))


def test_the_page_works_when_mounted_under_a_path(page, helsinki):
    from fastapi import FastAPI

    from recoskq.web.app import create_app

    site = FastAPI()
    site.mount("/places", create_app(helsinki))
    with running(site) as url:
        page.goto(f"{url}/places#q=sushi&at={AT}")
        expect_stops(page, helsinki.search(["sushi"], **HERE))


def test_a_refusal_is_shown_and_then_cleared(page, site):
    page.goto(link(site, q="sushi", at=MARKUP[1]))
    expect(page.get_by_role("alert")).to_contain_text(f"No place is called '{MARKUP[1]}'")
    page.mouse.click(800, 400)
    expect(page.locator(".stops li")).to_have_count(1)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_tiles_load_only_when_the_visitor_asks(page, helsinki):
    asked = []

    async def tile_server(scope, receive, send):
        asked.append(scope["path"])
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"image/svg+xml")]})
        await send({"type": "http.response.body", "body": b'<svg xmlns="http://www.w3.org/2000/svg"/>'})

    with running(tile_server) as tiles, client_of(helsinki, tiles=tiles + "/{z}/{x}/{y}") as client:
        page.goto(link(client.base_url, q="sushi"))
        expect(page.locator(".stops li")).to_have_count(1)
        assert asked == []
        page.get_by_label("Background map from 127.0.0.1").check()
        expect(page.locator(".leaflet-tile-loaded").first).to_be_attached()
        assert re.fullmatch(r"/\d+/\d+/\d+", asked[0])


@pytest.mark.parametrize("unit", [1e-4, 1e9])
def test_planar_data_of_any_size_fills_the_map(page, unit):
    engine = planar_engine((0, 0, "a"), (4 * unit, 3 * unit, "b"), (9 * unit, 9 * unit, "c"))
    with client_of(engine) as client:
        page.goto(link(client.base_url, q="a, b", at=f"{unit},0"))
        expect_stops(page, engine.search(["a", "b"], x=unit, y=0))
        eventually(page, HAS_DOTS)
    first, second = (pin.bounding_box() for pin in page.locator("#map .pin.stop").all())
    assert 400 < second["x"] - first["x"] < 800
    assert (first["y"] - second["y"]) / (second["x"] - first["x"]) == pytest.approx(3 / 4, abs=0.01)


def expect_markup_as_text(frame, answer):
    expect_stops(frame, answer)
    expect(frame.locator(".unmatched strong")).to_have_text(MARKUP[1])
    expect(frame.locator(".leaflet-control-attribution")).to_contain_text(MARKUP[1])
    frame.locator(".stops button", has_text="onerror").click()
    expect(frame.locator(".leaflet-popup strong")).to_have_text(MARKUP[1])
    expect(frame.locator("body b, img[src=x]")).to_have_count(0)


def test_markup_stays_text_on_the_page_in_the_file_and_in_a_notebook(page, tmp_path):
    engine, keywords = recoskq.Engine(town(), similarity="exact"), ["cafe", "park", "<b>museum</b>", MARKUP[1]]
    answer = engine.search(keywords, **HERE)
    assert len(answer.places) == 3
    with client_of(engine) as client:
        # The page sends a sentence, from which the engine would drop the markup's punctuation.
        page.route("**/api/search", lambda route: route.continue_(post_data={"keywords": keywords, **HERE}))
        page.goto(link(client.base_url, q=MARKUP[0]))
        expect_markup_as_text(page, answer)
        page.get_by_role("combobox", name="Wishes").fill("<b")
        expect(page.get_by_role("listbox")).to_have_text("<b>museum</b>")
    assert page.title() == "recoskq"
    (file := tmp_path / "answer.html").write_text(answer.to_html(), "utf-8")
    page.goto(file.as_uri())
    expect_markup_as_text(page, answer)
    assert page.title() == "cafe, park, <b>museum</b>"
    other = pickle.loads(pickle.dumps(engine.search(["cafe"], lat=60.172, lon=24.936)))
    (notebook := tmp_path / "notebook.html").write_text(answer._repr_html_() + other._repr_html_(), "utf-8-sig")
    page.goto(notebook.as_uri())
    expect_markup_as_text(page.frame_locator("iframe >> nth=0"), answer)
    expect_stops(page.frame_locator("iframe >> nth=1"), other)


def test_a_map_with_no_streets_names_the_places_that_no_pin_covers(page, tmp_path):
    names = ["Stop", "<b>Bold</b>"]
    places = recoskq.Places([(4, 4), (1, 3)], [["a"], ["b"]], names=names, planar=True)
    answer = recoskq.Engine(places, similarity="exact").search(["a"], x=0, y=0)
    (file := tmp_path / "answer.html").write_text(answer.to_html(), "utf-8")
    page.goto(file.as_uri())
    expect(page.locator(".map-name")).to_have_text(names[1:])


def test_the_command_writes_a_file_with_streets_and_alternatives(page, cli, helsinki, tmp_path):
    words = f"search sushi park --data helsinki --at {AT} --similarity exact --top 2 --format html"
    status, document, _ = cli(*words.split())
    assert status == 0
    (file := tmp_path / "answer.html").write_text(document, "utf-8")
    page.goto(file.as_uri())
    answer = helsinki.search(["sushi", "park"], **HERE, top=2)
    expect_stops(page, answer)
    eventually(page, HAS_ROADS)
    page.get_by_label("Next alternative").click()
    expect_stops(page, answer.alternatives[0])


def test_a_file_shows_a_route_across_the_antimeridian_and_an_answer_with_no_match(page, tmp_path):
    engine = recoskq.Engine(recoskq.Places([(-16, 179.999), (-16, -179.999)], [["a"], ["b"]]), similarity="exact")
    for keywords in (["zebra"], ["a", "b"]):
        (file := tmp_path / f"{keywords[0]}.html").write_text(
            engine.search(keywords, at="-16,179.998").to_html(), "utf-8"
        )
        page.goto(file.as_uri())
        expect(page.locator("h2")).to_contain_text("2 stops · 321 m" if "a" in keywords else "No group")
    expect(page.locator(".leaflet-control-scale")).to_have_text(re.compile(r"^\d+ m"))
    west, east = (pin.bounding_box()["x"] for pin in page.locator("#map .pin.stop").all())
    assert east - west > 100


def test_a_file_shows_a_timetable_whatever_the_browsers_zone(browser, tmp_path):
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
    (file := tmp_path / "trip.html").write_text(answer.to_html(), "utf-8")
    with watched_page(browser, timezone_id="Pacific/Auckland") as page:
        page.goto(file.as_uri())
        expect(page.locator(".stops strong")).to_have_text([MARKUP[0], "B", MARKUP[0], "Back at the start"])
        expect(page.locator(".stops mark")).to_have_text(["a", "b", "c"])
        expect(page.locator(".span")).to_contain_text("5 Jan · 09:45 to 11:45")
        assert page.locator(".times").all_text_contents() == [
            "Arrive 09:50 · wait 10 min · leave 10:30 · closes 01:00",
            "Arrive 10:35 · leave 11:05 · hours unknown",
            "Arrive 11:10 · leave 11:40 · closes 01:00",
            "Arrive 11:45",
        ]
        expect(page.locator(".unmatched")).to_contain_text(answer.unmatched[0].detail)


def test_a_sentence_becomes_a_trip_with_a_calendar(page):
    engine, sentence = recoskq.Engine("helsinki"), "Two museums, lunch, then back to the station by five tomorrow"
    with client_of({"default": engine}) as client:
        page.goto(link(client.base_url, q=sentence))
        expect(page.locator(".understood")).to_contain_text(re.compile("2 places.*station.*17:00"))
        expect(page.locator("#map .pin.end")).to_have_count(1)
        names = page.locator(".stops strong").all_text_contents()
        with page.expect_download() as download:
            page.get_by_role("button", name="Add to calendar").click()
        events = Calendar.from_ical(download.value.path().read_bytes()).events
        assert [name in event["summary"] for name, event in zip(names, events[1:], strict=True)] == [True] * len(names)
        people = [{"keywords": "coffee", "at": AT}, {"keywords": sentence, "at": "Ateneum"}]
        assert "2 places" in client.post("/api/group", json={"people": people}).json()["understood"]


def test_a_name_of_several_places_is_settled_with_a_click(page, site):
    page.goto(link(site, q="sushi", at="Espresso House"))
    page.locator("#message .chip").first.click()
    expect(page.locator(".stops strong")).to_have_count(1)
    page.goto(link(site, q="sushi", at="24.94, 60.17"))
    expect(page.locator("#message")).to_contain_text("Use 60.17,24.94, or insist with allow_far.")


def test_a_position_is_completed(page, site, helsinki):
    page.goto(link(site, q="sushi"))
    field = page.get_by_role("combobox", name="Position")
    field.fill("senate sq")
    page.get_by_role("option").filter(has_text="Senaatintori (square").click()
    expect(field).to_have_value("Helsinki Senate Square")
    expect_stops(page, helsinki.search(["sushi"], at="Senaatintori", top=5, diverse=True))
