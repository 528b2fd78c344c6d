"""The served page in a browser, as a visitor uses it."""

import json
import re
from pathlib import Path

import pytest
from icalendar import Calendar

import recoskq
from browsing import expect, expect_accessible
from conftest import planar_engine
from serving import HERE, MARKUP, client_of, running, town
from visiting import AT, WAYS, expect_stops, visit

HERE_IN_AMBOISE, TOKEN = "47.4132,0.9842", "a-token-of-16-letters"
every_way = pytest.mark.parametrize("way", WAYS)
both_ways = pytest.mark.parametrize("way", ["touch-390", "keys-1280"])


@pytest.fixture(scope="module")
def streets(helsinki):
    return recoskq.Engine(helsinki.places, distance="network")


@pytest.fixture(scope="module")
def site(helsinki, streets):
    backends = {"default": recoskq.Engine(helsinki.places), "streets": streets, "words": helsinki}
    backends["greedy"] = recoskq.Engine(helsinki.places, similarity="exact", solver="greedy")
    with client_of(backends) as client:
        yield client.base_url


@pytest.fixture(scope="module")
def loire():
    folder = Path(__file__).parent
    engine = recoskq.Engine(folder / "loire.ttl", similarity=f"hybrid:ontology={folder / 'loire-kinds.ttl'}")
    with client_of(engine) as client:
        yield client.base_url


@pytest.fixture
def way():
    return "keys-1280"


@pytest.fixture
def visitor(browser, site, way):
    with visit(browser, site, way, permissions=["clipboard-read", "clipboard-write"]) as visitor:
        yield visitor


@pytest.fixture
def french(browser, loire, way):
    with visit(browser, loire, way, locale="fr-FR") as visitor:
        yield visitor


@every_way
def test_a_sentence_becomes_chips_and_stops_that_can_be_found(visitor, streets):
    visitor.open()
    page = visitor.page
    expect(page.locator(".coverage")).to_contain_text(re.compile(r"Helsinki · [\d,]+ places"))
    visitor.type("Position", "Kiasma\n")
    expect(page.locator(".found")).to_contain_text(re.compile("Found: [^,]*Kiasma"))
    expect(page.locator("#map .pin.person")).to_be_in_viewport()
    visitor.type("Wishes", "sushi and a park")
    expect(page.get_by_role("option", name="parking").first).to_be_visible()
    visitor.press("Search")
    expect(visitor.chips).to_have_text(["sushi", "park"])
    answer = streets.search(["sushi", "park"], at="Kiasma")
    expect_stops(page, answer)
    expect(page.locator(".report h2")).to_contain_text(f"2 stops · {answer.route.length:.0f} m")
    expect(visitor.stops.first).to_be_in_viewport()
    assert not re.search("=|node/|way/|Reach|Cost|0\\.\\d", page.locator("#reports").inner_text())
    visitor.use(page.get_by_text("How this was chosen"))
    expect(page.locator(".figures")).to_contain_text(
        re.compile(f"cuisine=sushi.*Reach{answer.parts.reach:.0f} m.*Proved")
    )
    assert page.evaluate("[document.body, panel].every(node => node.scrollWidth <= node.clientWidth)")


def test_a_stop_tells_its_kind_address_floor_hours_access_and_website(browser):
    facts = {"addr:street": "Kaivokatu", "addr:housenumber": "8", "level": "2", "wheelchair": "limited"}
    facts |= {"opening_hours": "24/7", "website": "example.org/sushi", "name:en": "The Wave", "phone": "+358 9 1"}
    terms = [["amenity=restaurant", "cuisine=sushi"], ["leisure=playground"]]
    others = {"website": "javascript:alert(1)", "opening_hours": "off"}
    places = recoskq.Places([(60.17, 24.94), (60.171, 24.94)], terms, names=["Aalto", None], attributes=[facts, others])
    with client_of(recoskq.Engine(places, similarity="exact")) as client, visit(browser, client.base_url) as visitor:
        visitor.open(q="sushi, playground", at="60.169,24.94")
        expect(visitor.stops).to_have_text(["The Wave", "Playground"])
        card = visitor.card("The Wave")
        expect(card.locator(".kind")).to_have_text(re.compile("Aalto · Sushi.*estaurant"))
        expect(card.locator(".fact")).to_have_text(
            ["Kaivokatu 8 · floor 2", "Today open all day", "Limited wheelchair access"]
        )
        links = visitor.page.locator(".card a").evaluate_all("links => links.map(link => link.href)")
        assert links == ["https://example.org/sushi", "tel:+35891"]
        expect(visitor.card("Playground").locator(".fact")).to_have_text(["near Kaivokatu 8", "Today closed"])
        expect(visitor.page.locator(".straight")).to_contain_text("Not along streets")


@both_ways
def test_a_stop_is_kept_or_refused_while_the_others_stay_and_back_undoes_it(visitor):
    visitor.open(q="two museums, sushi and a cafe", at=AT)
    first, page = visitor.ids(), visitor.page
    museum = page.locator(".card", has=page.locator("mark", has_text="museums")).first
    refused = museum.locator("strong").text_content()
    visitor.press("Not this one", museum)
    second = visitor.ids()
    assert (len(first), len(second), len(first & second)) == (4, 4, 3)
    assert refused not in visitor.stops.all_text_contents()
    expect(visitor.chips.last).to_have_text(f"not {refused}")
    assert visitor.by_touch or page.evaluate("document.activeElement.textContent") == "Not this one"
    sushi = page.locator(".card", has=page.locator("mark", has_text="sushi"))
    kept = sushi.locator("strong").text_content()
    visitor.press("Keep", sushi)
    expect(sushi.get_by_role("button", name="Keep")).to_have_attribute("aria-pressed", "true")
    assert visitor.ids() == second
    page.reload()
    assert visitor.ids() == second
    visitor.type("Position", "Senate Square\n")
    assert visitor.ids() != second
    expect(sushi.locator("strong")).to_have_text(kept)
    for _ in range(3):
        page.go_back()
    expect(visitor.chips).to_have_text(["2 × museums", "sushi", "cafe"])
    assert visitor.ids() == first


@both_ways
def test_a_chip_is_edited_and_removed(visitor, streets):
    visitor.open(q="a museum, then a wheelchair accessible cafe", at=AT)
    expect(visitor.chips).to_have_text(["museum", "cafe wheelchair access · after museum"])
    visitor.press(re.compile("^cafe"))
    visitor.type("How many places", "2")
    visitor.use(visitor.field("wheelchair access"))
    visitor.press("Done")
    expect_stops(visitor.page, streets.search(["museum", recoskq.Wish("cafe", count=2, after="museum")], **HERE))
    visitor.press("museum")
    visitor.type("Wish", "library\n")
    expect(visitor.chips).to_have_text(["library", "2 × cafe after library"])
    visitor.press("Remove library")
    expect_stops(visitor.page, streets.search([recoskq.Wish("cafe", count=2)], **HERE))


@both_ways
def test_back_closes_a_dialog_and_undoes_nothing(visitor):
    visitor.open(q="museum, cafe", at=AT)
    page = visitor.page
    visitor.press("Remove cafe")
    visitor.press("Time, end")
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    expect(visitor.chips).to_have_text(["museum"])
    visitor.press("museum")
    visitor.type("Wish", "library\n")
    expect(visitor.chips).to_have_text(["library"])
    visitor.press("Time, end")
    visitor.press("Cancel")
    expect(page.locator("dialog")).to_have_count(0)
    page.wait_for_function("() => history.state === 'changed'")
    for chips in (["museum"], ["museum", "cafe"]):
        page.go_back()
        expect(visitor.chips).to_have_text(chips)


@both_ways
def test_hours_access_an_end_and_a_deadline_are_controls_and_in_the_link(visitor, streets):
    visitor.open(q="museum, cafe", at=AT)
    page, access = visitor.page, {"wheelchair": ["yes", "designated"]}
    visitor.press("Wheelchair")
    expect(page.locator(".fact.wheelchair")).to_have_text(["Wheelchair access"] * 2)
    with page.expect_request("**/api/guide") as asked:
        visitor.press("Open now")
    assert asked.value.post_data_json["open_at"] == "now"
    visitor.press("Open now")
    visitor.press("Time, end")
    for label, value in {"Day": "2031-01-07", "Leave at": "13:00", "Be done by": "17:00"}.items():
        visitor.set(label, value)
    visitor.set(re.compile("^End"), "place")
    visitor.type("Place to end at", "Hesburger\n")
    visitor.use(page.locator("dialog .step").first)
    expect(visitor.chips).to_contain_text(["museum", "cafe", "13:00", "done by 17:00", "end at Hesburger"])
    visitor.press("Copy link")
    expect(page.locator("#share")).to_have_text("Link copied")
    shared = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    with page.expect_request("**/api/guide") as asked:
        page.goto(shared)
    times = {
        "depart": "2031-01-07T13:00",
        "until": "17:00",
        "end": asked.value.post_data_json["end"],
        "minute_cost": 20,
    }
    trip = streets.search(["museum", "cafe"], **HERE, where=access, **times)
    expect_stops(page, trip)
    expect(visitor.stops.last).to_have_text("Hesburger")
    expect(page.locator(".times")).to_contain_text([re.compile(r"^13:\d\d–1\d:\d\d"), "–", re.compile(r"^1\d:\d\d$")])
    events = Calendar.from_ical(visitor.download("Add to calendar")).events
    assert [stop.name in event["summary"] for stop, event in zip(trip.route.stops, events[1:], strict=False)] == [
        True
    ] * 2
    visitor.press("Remove end at Hesburger")
    expect(page.locator("#map .pin.end")).to_have_count(0)


@both_ways
def test_a_missing_wish_is_in_view_with_a_next_step(visitor):
    visitor.open(q="two museums, sushi, a cafe and an aquarium, then back to the station by five tomorrow", at=AT)
    missing = visitor.page.locator(".unmatched")
    expect(missing).to_be_in_viewport(ratio=1)
    expect(missing).to_contain_text("This map has no place for “aquarium”.")
    visitor.press("Remove this wish")
    expect(missing).to_have_count(0)
    visitor.open(wishes='["Sushii"]', at=AT, backend="words")
    visitor.press("Try “sushi”")
    expect(visitor.chips).to_have_text(["sushi"])
    visitor.open(q="museum", at=AT, options='{"radius": 10}')
    visitor.press("Drop “within 10 m”")
    expect(visitor.stops).to_have_count(1)
    visitor.open(q="sushi", at="60.19,24.94")
    expect(missing).to_contain_text("can be reached from here")
    assert "snap" not in visitor.page.locator("body").text_content()
    visitor.press("Ignore the streets")
    expect(visitor.stops).to_have_count(1)


@both_ways
def test_the_visitors_location_is_used_if_the_map_covers_it(visitor, streets):
    visitor.open(q="sushi")
    page = visitor.page
    visitor.press("Use my location")
    expect(page.get_by_role("alert")).to_contain_text("Your location is not available")
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation({"latitude": 59.437, "longitude": 24.945})
    visitor.press("Use my location")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"8\d(\.\d)? km from the area"))
    page.context.set_geolocation({"latitude": 60.1675, "longitude": 24.95})
    visitor.press("Use my location")
    expect(visitor.field("Position")).to_have_value("60.1675, 24.95")
    expect_stops(page, streets.search(["sushi"], at="60.1675,24.95"))
    expect(page.get_by_role("alert")).to_be_empty()


@both_ways
def test_the_map_sets_the_position_only_when_asked(visitor, streets):
    visitor.open(q="cafe, museum", at=AT)
    page, link, spot = visitor.page, visitor.page.url, {"x": 30, "y": 180}
    scale = page.locator(".leaflet-control-scale-line")
    before = scale.get_attribute("style")
    if visitor.by_touch:
        page.touchscreen.tap(**spot)
        page.touchscreen.tap(**spot)
    else:
        page.locator("#map").dblclick(position=spot)
    expect(scale).not_to_have_attribute("style", before)
    assert page.url == link
    page.locator("#map").tap(position={"x": 200, "y": 80}) if visitor.by_touch else visitor.use(page.locator("#map"))
    visitor.press("Start here")
    position = visitor.field("Position").input_value()
    assert re.fullmatch(r"60\.\d+, 24\.\d+", position)
    expect_stops(page, streets.search(["cafe", "museum"], at=position))
    visitor.use(page.locator(".card h3 button").first)
    expect(page.locator(".leaflet-popup strong")).to_have_text(visitor.stops.first.text_content())


def test_the_position_is_dragged_completed_and_copied_as_typed(visitor, streets):
    visitor.open(q="sushi", at=AT)
    page = visitor.page
    page.get_by_title("Your position").hover()
    page.mouse.down()
    page.mouse.move(800, 300, steps=3)
    page.mouse.up()
    expect(visitor.field("Position")).not_to_have_value(AT)
    visitor.type("Position", "senate sq")
    visitor.take_completion("Senaatintori (square")
    expect_stops(page, streets.search(["sushi"], at="Senaatintori"))
    visitor.type("Position", "Kiasma")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#share")).to_have_text("Link copied")
    assert "at=Kiasma" in page.evaluate("navigator.clipboard.readText()")
    visitor.type("Position", "24.94, 60.17\n")
    visitor.press("60.17, 24.94")
    expect_stops(page, streets.search(["sushi"], at="60.17,24.94"))


@both_ways
def test_a_completion_replaces_all_the_words_that_it_completes(visitor):
    visitor.open(at=AT)
    visitor.type("Wishes", "I want a fast foo")
    expect(visitor.page.get_by_role("listbox").get_by_role("option").first).to_have_text("fast food")
    visitor.take_completion("fast food")
    expect(visitor.chips).to_have_text(["fast food"])


@both_ways
def test_friends_join_see_their_own_ways_and_leave_one_at_a_time(visitor, streets):
    visitor.open(q="sushi", at=AT)
    page, alone = visitor.page, visitor.ids()
    visitor.press("Add a friend")
    assert visitor.ids() == alone
    expect(page.locator(".note:not(.advice)")).to_have_count(0)
    visitor.type("Name of B", "Ben")
    visitor.reach(page.get_by_role("combobox").last)
    visitor.type("Position of Ben", "Kiasma\n")
    visitor.wish("museum", "Wishes of Ben")
    expect_stops(page, streets.search_group([{"keywords": "sushi", "at": AT}, {"keywords": "museum", "at": "Kiasma"}]))
    expect(page.locator("#map .pin.person")).to_have_text(["A", "B"])
    expect(page.locator(".visits li").last).to_contain_text(
        re.compile(r"Ben.*meeting point: \d+ m.*wishes of Ben.*In all")
    )
    expect(page.locator(".why", has_text="museum")).to_contain_text("for Ben")
    visitor.use(page.get_by_text("Search settings"))
    visitor.set("Serve", "1")
    expect(page.locator(".visits")).to_contain_text("Not in this plan")
    visitor.open(q=["sushi"] * 4, at=[AT] * 4)
    remover = page.get_by_label("Remove A", exact=True)
    remover.scroll_into_view_if_needed()
    box = remover.bounding_box()
    for _ in range(2 * visitor.by_touch):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    if not visitor.by_touch:
        remover.dblclick()
    visitor.wait()
    expect(page.locator(".asker")).to_have_count(3)


def test_weights_other_plans_and_their_files(visitor, streets):
    keywords, page = ["museum", "library", "sushi"], visitor.page
    visitor.open(q=", ".join(keywords), at=AT)
    visitor.use(page.get_by_text("Search settings"))
    visitor.reach(visitor.field("Close together"))
    page.keyboard.press("Home")
    answer = streets.search(keywords, **HERE, weights=(5, 0, 5), top=5, diverse=True)
    assert answer.places != streets.search(keywords, **HERE).places
    expect_stops(page, answer)
    visitor.press("Other plans")
    expect_stops(page, answer.alternatives[0])
    page.keyboard.press("Enter")
    page.reload()
    expect_stops(page, answer.alternatives[1])
    expect(page.locator(".flipper")).to_have_text("Plan 3 of 5")
    expect(page.locator(".verdict")).to_contain_text("Plan 3 ")
    assert visitor.download("Download GPX") == answer.alternatives[1].to_gpx()
    visitor.open(q=", ".join(keywords), at=AT, spread=0, shown=2, backend="gone", options='{"end": 7, "depart": "')
    expect_stops(page, answer.alternatives[1])


def test_compared_backends_mark_the_wishes_that_differ(visitor, helsinki, streets):
    keywords, page = ["museum", "kids"], visitor.page
    visitor.open(q="museum, kids", at=AT)
    visitor.use(page.get_by_text("Search settings"))
    visitor.set("Compare with", "words")
    answers = streets.search(keywords, **HERE), helsinki.search(keywords, **HERE)
    expect_stops(page, *answers)
    expect(page.locator(".backend")).to_have_text(["streets (hybrid, network)", "words (exact, haversine)"])
    expect(page.locator(".comparison")).to_contain_text(re.compile("differ for: .*kids.*not comparable"))
    expect(page.locator(".card.differs mark", has_text="kids")).to_have_count(1)
    visitor.open(q="museum", at=AT, backend="words", compare="greedy")
    expect(page.locator(".comparison")).to_have_text("Both choose the same places.")


def test_a_search_that_hangs_says_so_and_the_error_goes_with_the_next_answer(visitor):
    page = visitor.page
    page.clock.install()
    visitor.open(q="sushi", at=AT)
    page.route("**/api/guide", lambda route: None)
    with page.expect_request("**/api/guide"):
        visitor.use(page.get_by_role("button", name="Wheelchair", exact=True))
    page.clock.fast_forward(1_000)
    expect(page.locator("#waiting")).to_have_text("Still searching…")
    page.clock.fast_forward(15_000)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")
    expect(visitor.stops).to_have_count(1)
    page.unroute("**/api/guide")
    visitor.press("Try again")
    expect(page.locator("#message, #waiting")).to_have_text(["", ""])
    expect(page.locator(".fact.wheelchair")).to_have_text("Wheelchair access")
    visitor.type("Wishes", "???\n")
    expect(page.get_by_role("alert")).to_contain_text("No wish was found")
    visitor.wish("museum")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_file_holds_the_route_on_the_screen_also_after_its_place_is_removed(browser):
    places = recoskq.Places([(60.17, 24.94), (60.172, 24.94)], [["cafe"]] * 2, names=["Near", "Far"], ids=["a", "b"])
    with (
        client_of(recoskq.Engine(places, similarity="exact"), token=TOKEN) as client,
        visit(browser, client.base_url) as visitor,
    ):
        visitor.draw_backdrop()
        visitor.open(q="cafe", at="60.169,24.94")
        visitor.press("Keep")
        changes = {"changes": [{"action": "remove", "id": "a"}]}
        client.post("/api/changes", json=changes, headers={"Authorization": f"Bearer {TOKEN}"}).raise_for_status()
        assert "<name>Far" not in (file := visitor.download("Download GPX")) and "Near" in file
        expect(visitor.stops).to_have_text(["Near"])
        visitor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        visitor.press("Update")
        expect(visitor.stops).to_have_text(["Far"])
        expect(visitor.page.get_by_role("alert")).to_contain_text("no longer on the map")
        expect(visitor.page.locator(".map-name", has_text="Near")).to_have_count(0)


@every_way
def test_french_data_in_french(french):
    french.open()
    page = french.page
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator(".coverage")).to_contain_text("9 lieux")
    # The places lie 100 km apart, and the first view holds them all.
    expect(page.locator(".leaflet-control-scale")).to_have_text(re.compile(r"^(10|20|30|50) km"))
    expect(page.locator("#examples button")).to_contain_text(["Musée", "Château"])
    french.type("Position", f"{HERE_IN_AMBOISE}\n")
    french.type("Envies", "un châ")
    french.take_completion("Château")
    expect(french.stops).to_have_text(["Château des Brumes"])
    expect(french.card("Brumes")).to_contain_text(
        re.compile("Château.*2 montée des Brumes, Amboise.*Aujourd’hui 09:00–18:00")
    )
    french.wish("montgolfière, pigeonnier, cinéma", "Envies")
    expect(page.locator(".unmatched")).to_contain_text("aucun lieu pour « cinéma »")
    expect(page.locator(".unmatched")).to_be_in_viewport(ratio=1)
    assert set(french.stops.all_text_contents()) == {"Château des Brumes", "Les Ballons du Matin", "Pigeonnier"}
    assert "://" not in page.locator("#panel").text_content()
    french.press("Pas celui-ci", french.card("Brumes"))
    assert set(french.stops.all_text_contents()) == {"Château du Héron", "Les Ballons du Matin", "Pigeonnier"}


def test_a_remark_on_a_sentence_is_all_in_french(french):
    french.open(q="un château accessible en fauteuil roulant", at=HERE_IN_AMBOISE)
    expect(french.page.get_by_role("alert")).to_contain_text(re.compile("pas vérifié: « .+ » pour « château »"))


@both_ways
def test_an_offered_place_moves_the_person_who_named_it(french):
    french.open(q=["musée", "château"], at=["", HERE_IN_AMBOISE])
    french.type("Position de A", "château du Héronn\n")
    french.type("Envies de B", "hôtel")
    french.press(re.compile("^Château du Héron"))
    expect(french.field("Position de A")).to_have_value("Château du Héron")
    expect(french.field("Position de B")).to_have_value(HERE_IN_AMBOISE)
    french.type("Position de B", "Le Relais du Pont\n")
    expect(french.page.locator(".asker").last.locator(".step")).to_have_count(2)


@both_ways
def test_every_screen_is_accessible(visitor):
    visitor.draw_backdrop()
    page = visitor.page
    visitor.open()
    visitor.type("Wishes", "mus")
    expect(page.get_by_role("option", name="museum").first).to_be_visible()
    expect_accessible(page)
    sentences = ["two museums, not Kiasma, then sushi from ten tomorrow", "an aquarium and a cafe"]
    visitor.open(q=sentences, at=[AT, "Ateneum"], compare="words")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    expect_accessible(page)
    for opener in ("Time, end", re.compile("^sushi")):
        visitor.press(opener)
        expect_accessible(page)
        visitor.press("Cancel")


def test_every_word_of_the_page_is_translated():
    from recoskq.maps.assets import STATIC

    table = (STATIC / "translations.js").read_text("utf-8").partition("TRANSLATIONS = ")[2]
    table = re.sub(r"(?m)^  (\w+):", r'"\1":', table)
    translations = json.loads(re.sub(r",(\s*[]}])", r"\1", table).rstrip(";\n"))
    used = {text for file in STATIC.glob("*.js") for text in re.findall(r'\bt\(\s*"([^"]+)"', file.read_text("utf-8"))}
    assert len(used) > 100 and used <= translations.keys()
    for english, others in translations.items():
        assert [sorted(re.findall(r"{\w+}", text)) for text in others] == [sorted(re.findall(r"{\w+}", english))] * 3


def test_the_page_works_when_mounted_under_a_path(browser, helsinki):
    from fastapi import FastAPI

    from recoskq.web.app import create_app

    site = FastAPI()
    site.mount("/places", create_app(helsinki))
    with running(site) as url, visit(browser, f"{url}/places") as visitor:
        visitor.open(q="sushi", at=AT)
        expect_stops(visitor.page, helsinki.search(["sushi"], **HERE))


@pytest.mark.parametrize("unit", [1e-4, 1e9])
def test_planar_data_of_any_size_fills_the_map(browser, unit):
    engine = planar_engine((0, 0, "a"), (4 * unit, 3 * unit, "b"), (9 * unit, 9 * unit, "c"))
    with client_of(engine) as client, visit(browser, client.base_url) as visitor:
        visitor.open(q="a, b", at=f"{unit},0")
        expect_stops(visitor.page, engine.search(["a", "b"], x=unit, y=0))
        first, second = (pin.bounding_box() for pin in visitor.page.locator("#map .pin.stop").all())
        assert len(json.loads(visitor.download("Download GeoJSON"))["features"]) >= 2
    assert 400 < second["x"] - first["x"] < 800
    assert (first["y"] - second["y"]) / (second["x"] - first["x"]) == pytest.approx(3 / 4, abs=0.01)


def test_markup_stays_text(browser):
    engine, keywords = recoskq.Engine(town(), similarity="exact"), ["cafe", "park", "<b>museum</b>", MARKUP[1]]
    with client_of(engine) as client, visit(browser, client.base_url) as visitor:
        page = visitor.page
        visitor.open(wishes=[json.dumps(keywords)] * 2, at=[AT] * 2, name=MARKUP)
        expect(visitor.chips).to_contain_text(keywords)
        expect(page.locator(".visits strong")).to_have_text(MARKUP)
        visitor.use(page.locator(".stops button", has_text="onerror"))
        expect(page.locator(".leaflet-popup strong")).to_have_text(MARKUP[1])
        page.get_by_role("combobox").first.fill("<b")
        expect(page.get_by_role("listbox")).to_have_text("<b>museum</b>")
        expect(page.locator("body b, img[src=x]")).to_have_count(0)
        visitor.open(q="cafe", at=f"{MARKUP[1]}?!<b>x")
        expect(page.locator("body b, img[src=x]")).to_have_count(0)
        assert page.title() == "recoskq"
