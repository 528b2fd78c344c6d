"""The participants' page in a browser."""

from contextlib import contextmanager

import pytest

from browsing import PHONE, expect, watched_page
from judged_town import serving, write_study
from recoskq import judgments
from serving import MARKUP

pytestmark = pytest.mark.slow


@contextmanager
def visit(browser, study, folder, **options):
    with serving(study, folder / "judged.sqlite", each=2) as url, watched_page(browser, **options) as page:
        page.goto(url)
        yield page


def at_comparison(page, number):
    expect(page.locator("#number")).to_have_text(f"{number} of 2")
    expect(page.locator("#trial h1")).to_be_focused()


def names_in(group):
    return [stop["name"] for stop in group.shown["stops"]]


def test_by_keyboard_with_a_reload_and_names_that_are_markup(browser, tmp_path):
    study = write_study(tmp_path, queries=4, names=[f"{MARKUP[1].replace(chr(34), '')} {{}}"])
    with visit(browser, study, tmp_path) as page:
        expect(page.locator("#welcome h1")).to_be_focused()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        at_comparison(page, 1)
        on_right = page.locator("#side-b .stops strong").all_inner_texts()
        rated = page.locator("#ratings strong").all_inner_texts()
        for key in ("b", "4", "1", "Enter"):
            page.keyboard.press(key)
        at_comparison(page, 2)
        expect(page.locator(":checked")).to_have_count(0)
        shown = page.locator(".stops").all_inner_texts()
        page.reload()
        at_comparison(page, 2)
        assert page.locator(".stops").all_inner_texts() == shown
        page.locator("[value=a]").focus()
        for key in ("ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#thanks")).to_be_visible()
        assert page.title() != "broken"
        page.click("#another")
        page.click("#start")
        at_comparison(page, 1)
    analysis = judgments.analyse(tmp_path / "judged.sqlite")
    first, second = analysis.choices
    assert (names_in(first.first if first.share else first.second), second.share) == (on_right, 0.5)
    assert {each.place: each.grade for each in analysis.ratings} == {
        f"p{rated[0].split()[-1]}": 3,
        f"p{rated[1].split()[-1]}": 0,
    }


def test_on_a_phone_with_a_lost_connection_and_a_withdrawal(browser, tmp_path):
    (tmp_path / "queries.csv").write_text(
        "lat,lon,keywords\n60.1699,24.9384,museum;sushi;unicorn\n60.17,24.945,cafe;toys;sushi"
    )
    study = {"data": "helsinki", "queries": tmp_path / "queries.csv", "similarity": "exact"}
    study["weights"] = [[1, 0, 0], [0, 1, 0]]
    with visit(browser, study, tmp_path, viewport=PHONE, is_mobile=True, has_touch=True) as page:
        with page.expect_response("**/api/backdrop*") as backdrop:
            page.tap("#start")
        at_comparison(page, 1)
        assert backdrop.value.json()["streets"]
        assert page.locator(".map").last.evaluate("map => getComputedStyle(map).getPropertyValue('--map-water')")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        for side in "ab":
            frame, pins = page.locator(f"#side-{side} .map").bounding_box(), page.locator(f"#side-{side} .pin").all()
            assert (len(pins) >= 3, frame["y"] + frame["height"] < PHONE["height"]) == (True, True)
            assert all(0 < pin.bounding_box()["x"] + 12 - frame["x"] < frame["width"] for pin in pins)
        assert min(each.bounding_box()["height"] for each in page.locator(".options label").all()) >= 44

        page.tap("#trial button")
        expect(page.locator("[value=a]")).to_be_focused()
        page.tap("[value=a]")
        page.route("**/api/judge", lambda route: route.abort(), times=1)
        page.tap("#trial button")
        expect(page.get_by_role("alert")).to_contain_text("Nothing is lost")
        page.tap("#trial button")
        at_comparison(page, 2)
        assert len(judgments.analyse(tmp_path / "judged.sqlite").choices) == 1

        page.on("dialog", lambda dialog: dialog.accept())
        page.tap("#withdraw")
        expect(page.locator("#erased")).to_be_visible()
    assert judgments.analyse(tmp_path / "judged.sqlite").choices == []
