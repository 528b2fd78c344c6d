"""What the served page does about opening hours, on places whose hours give the same answers at any time of day."""

import pytest

import recoskq
from browsing import chromium, expect
from serving import client_of
from visiting import visit

# From the nearest to the farthest.
PLACES = [
    ("Shut Cafe", "cafe", "off"),
    ("Shut Museum", "museum", "off"),
    ("Vague Cafe", "cafe", None),
    ("Night Cafe", "cafe", "24/7"),
    ("Night Museum", "museum", "24/7"),
    ("Vague Bar", "bar", None),
    ("Day Library", "library", "09:00-18:00"),
]
AT = "60.169,24.94"


@pytest.fixture(scope="module")
def served():
    names, kinds, hours = zip(*PLACES, strict=True)
    places = recoskq.Places(
        [(60.17 + number / 1000, 24.94) for number in range(len(PLACES))],
        [[kind] for kind in kinds],
        names=list(names),
        attributes=[{"opening_hours": each} if each else {} for each in hours],
    )
    with chromium() as browser, client_of(recoskq.Engine(places, similarity="exact")) as client:
        yield browser, client.base_url


@pytest.fixture
def visitor(served):
    with visit(*served, "touch-390") as visitor:
        yield visitor


def test_a_time_to_leave_and_open_now_replace_each_other(visitor):
    visitor.open(wishes='["museum"]', at=AT)
    switch = visitor.page.get_by_role("button", name="Open now", exact=True)
    visitor.press("Open now")
    visitor.press("Time, end")
    visitor.set("Leave at", "11:00")
    visitor.press("Done")
    expect(switch).to_have_attribute("aria-pressed", "false")
    expect(visitor.chips).to_contain_text(["museum", "11:00"])
    visitor.press("Open now")
    expect(visitor.chips).to_have_text(["museum", "open now"])


def test_open_now_takes_unknown_hours_only_for_a_wish_that_has_no_open_place(visitor):
    visitor.open(wishes='["cafe"]', at=AT)
    visitor.press("Open now")
    expect(visitor.stops).to_have_text(["Night Cafe"])
    visitor.open(wishes='["cafe", "bar"]', at=AT, options='{"open_at": "now"}')
    expect(visitor.stops).to_have_text(["Night Cafe", "Vague Bar"])
    expect(visitor.card("Vague Bar")).to_contain_text("Hours unknown")


def test_a_stop_that_is_closed_today_is_told_above_the_plan_and_replaced_in_one_tap(visitor):
    visitor.open(wishes='["museum"]', at=AT)
    advice = visitor.page.locator(".advice")
    expect(advice).to_contain_text("Shut Museum is closed today.")
    expect(advice).to_be_in_viewport(ratio=1)
    visitor.press("Find open places")
    expect(visitor.stops).to_have_text(["Night Museum"])
    expect(advice).to_have_count(0)


def test_a_long_wait_is_told_with_a_later_time_to_leave(visitor):
    visitor.open(wishes='["library"]', at=AT, options='{"depart": "2031-01-07T00:20", "until": "16:00"}')
    advice = visitor.page.locator(".advice")
    expect(advice).to_contain_text("This plan has a wait of 8 h 31 min.")
    expect(advice).to_be_in_viewport(ratio=1)
    expect(visitor.page.locator(".report h2")).to_have_text("1 stop · 778 m · 10 min on foot")
    visitor.press("Leave at 08:50")
    expect(visitor.page.locator(".times")).to_contain_text("08:59–")
    expect(advice).to_have_count(0)


def test_a_kept_place_that_is_closed_is_told_with_only_the_steps_that_help(visitor):
    visitor.open(wishes='["cafe", "museum"]', at=AT)
    visitor.press("Keep", visitor.card("Shut Cafe"))
    visitor.press("Not this one", visitor.card("Shut Museum"))
    visitor.press("Open now")
    missing = visitor.page.locator(".unmatched")
    expect(missing).to_contain_text("The place that you kept for “cafe” is closed at that time.")
    expect(missing.locator(".step")).to_have_text(["Drop “kept”", "Drop “open now”", "Remove this wish"])
    visitor.press("Drop “kept”")
    expect(visitor.stops).to_have_text(["Night Cafe", "Night Museum"])
