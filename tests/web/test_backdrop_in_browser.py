"""The map's backdrop and its tiles, in the served page and in a saved file."""

import math
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

import recoskq
from browsing import DESKTOP, PHONE, expect, watched_page
from serving import HERE, MARKUP, client_of, running

TOKEN = "0123456789abcdef"
AT = f"{HERE['lat']},{HERE['lon']}"

# Waits until the canvas has each of these kinds in the colour that the style sheet gives it, and returns the colours.
PAINTED = """async (kinds) => {
    const style = getComputedStyle(document.getElementById("map"));
    const colours = kinds.map((kind) => style.getPropertyValue(`--map-${kind}`).trim());
    const pixelOf = (colour) => parseInt(`ff${colour.match(/\\w\\w/g).reverse().join("")}`, 16);
    for (const end = Date.now() + 20_000; Date.now() < end; await new Promise(requestAnimationFrame)) {
        const canvas = document.querySelector(".leaflet-backdrop-pane canvas");
        if (!canvas?.width) continue;
        const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const pixels = new Uint32Array(image.data.buffer);
        if (colours.every((colour) => pixels.includes(pixelOf(colour)))) return colours;
    }
    throw new Error(`Not painted: ${kinds}`);
}"""
LEVEL_BOXES = """() => [...document.querySelectorAll(".map-name:not(.map-line) span, #map .pin")]
    .map((node) => ({ ...node.getBoundingClientRect().toJSON(), isName: !node.matches(".pin") }))"""


def open_answer(page, client, wishes, at=AT):
    page.goto(f"{client.base_url}/#{urlencode({'at': at, 'q': wishes})}")
    expect(page.locator("#map .pin.stop").first).to_be_visible()


def caption(page, name):
    return page.locator(".map-name").get_by_text(name, exact=True)


def overlap(one, other):
    across, down = (
        min(one[high], other[high]) - max(one[low], other[low]) for low, high in [("left", "right"), ("top", "bottom")]
    )
    return min(across, down) > 1


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_saved_file_has_bearings_in_light_and_dark(browser, helsinki, tmp_path, viewport):
    answer = helsinki.search(["cinema"], lat=60.1745, lon=24.9500)
    (tmp_path / "answer.html").write_text(answer.to_html(), encoding="utf-8")
    with watched_page(browser, viewport=viewport, color_scheme="light") as page:
        page.goto((tmp_path / "answer.html").as_uri())
        light = page.evaluate(PAINTED, ["water", "park", "building"])
        for sort in ("landmark", "line"):
            expect(page.locator(f".map-{sort} span").first).to_be_visible()
        boxes = page.evaluate(LEVEL_BOXES)
        assert [
            one for one in boxes for other in boxes if one["isName"] and one is not other and overlap(one, other)
        ] == []
        page.emulate_media(color_scheme="dark")
        dark = page.evaluate(PAINTED, ["water", "park", "building"])
    assert max(max(bytes.fromhex(colour[1:])) for colour in dark) < min(
        min(bytes.fromhex(colour[1:])) for colour in light
    )


def test_data_with_only_places_has_towns_and_forgets_a_removed_landmark(page):
    positions = [(47.385, 0.66), (47.385, 0.74), (47.403, 0.72), (47.375, 0.70)]
    terms, names = [["cafe"], ["inn"], ["castle"], ["castle"]], ["Cafe", "Inn", "Le Donjon", "<i>Tour</i>"]
    engine = recoskq.Engine(recoskq.Places(positions, terms, names=names), similarity="exact")
    with client_of(engine, token=TOKEN) as client:
        open_answer(page, client, "cafe, inn", at="47.386,0.661")
        for name in ("Tours", "Le Donjon", "<i>Tour</i>"):
            expect(caption(page, name)).to_be_visible()
        expect(page.locator(".leaflet-control-attribution")).to_contain_text("GeoNames")
        removal = {"changes": [{"action": "remove", "id": "3"}]}
        client.post("/api/changes", json=removal, headers={"Authorization": f"Bearer {TOKEN}"}).raise_for_status()
        # A new answer in the same view.
        open_answer(page, client, "inn, cafe", at="47.386,0.661")
        expect(caption(page, "Le Donjon")).to_have_count(0)
        expect(caption(page, "<i>Tour</i>")).to_be_visible()


@contextmanager
def tiled_page(page, helsinki, status):
    """Opens a page whose tiles come from a stand-in. Gives the requests that it got, and the switch for the tiles."""
    requests = []

    async def tile_server(scope, receive, send):
        requests.append((scope["path"], dict(scope["headers"])))
        await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"image/svg+xml")]})
        tile = b'<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>'
        await send({"type": "http.response.body", "body": tile * (status == 200)})

    with (
        running(tile_server) as tiles,
        client_of(helsinki, tiles=tiles + "/{z}/{x}/{y}", tiles_credit=MARKUP[1]) as client,
    ):
        open_answer(page, client, "sushi")
        page.evaluate(PAINTED, ["building"])
        yield requests, page.locator("#tiles input"), f"{client.base_url}/"


def test_tiles_come_when_asked_and_show_the_visitors_spot(page, helsinki):
    with tiled_page(page, helsinki, 200) as (requests, switch, origin):
        assert requests == []
        switch.dispatch_event("click")
        expect(page.locator(".leaflet-backdrop-pane canvas")).to_be_hidden()
        expect(page.locator(".leaflet-control-attribution")).to_contain_text(MARKUP[1])
        zoom = int(requests[0][0].split("/")[1])
        x = (HERE["lon"] + 180) / 360 * 2**zoom
        y = (1 - math.asinh(math.tan(math.radians(HERE["lat"]))) / math.pi) / 2 * 2**zoom
        tile = page.locator(f'.leaflet-tile-loaded[src$="/{zoom}/{int(x)}/{int(y)}"]').bounding_box()
        pin = page.locator("#map .pin.person").bounding_box()
        assert (pin["x"] + pin["width"] / 2, pin["y"] + pin["height"] / 2) == pytest.approx(
            (tile["x"] + x % 1 * tile["width"], tile["y"] + y % 1 * tile["height"]), abs=2
        )
        # OpenStreetMap's servers ask for a referrer. It must not hold the visitor's wishes.
        assert {headers[b"referer"].decode() for _, headers in requests} == {origin}
        switch.dispatch_event("click")
        expect(page.locator(".leaflet-backdrop-pane canvas")).to_be_visible()
        expect(page.locator(".leaflet-tile")).to_have_count(0)
        expect(page.locator(".leaflet-control-attribution")).not_to_contain_text(MARKUP[1])


def test_the_backdrop_stays_if_no_tile_comes(page, helsinki):
    with tiled_page(page, helsinki, 503) as (requests, switch, _):
        switch.dispatch_event("click")
        page.evaluate(
            "Promise.allSettled([...document.querySelectorAll('.leaflet-tile')].map((tile) => tile.decode()))"
        )
        assert requests
        expect(page.locator(".leaflet-backdrop-pane canvas")).to_be_visible()
        expect(page.locator(".map-name span").first).to_be_visible()
