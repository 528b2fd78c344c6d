"""A visitor of the map page, who uses it by touch or with the keyboard alone."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

from browsing import DESKTOP, PHONE, expect, watched_page

AT = "60.1699,24.9384"
WAYS = {
    "touch-390": {"viewport": PHONE, "has_touch": True, "is_mobile": True},
    "keys-1280": {"viewport": DESKTOP},
    "touch-1280": {"viewport": DESKTOP, "has_touch": True},
    "keys-390": {"viewport": PHONE},
}

# 0 if the element has the focus, 1 if it comes after that, and -1 if before.
_SIDE = """node => node === document.activeElement ? 0
    : node.compareDocumentPosition(document.activeElement) & (2 | 8) ? 1 : -1"""


class Visitor:
    def __init__(self, page, site, by_touch):
        self.page, self.site, self.by_touch = page, site, by_touch
        self.stops, self.chips = page.locator(".stops strong"), page.locator(".chip > :first-child")
        # Painting the backdrop takes longer than all else, and it has tests of its own.
        self._browser = page.context.new_cdp_session(page)
        self._browser.send("Network.enable")
        self._browser.send("Network.setBlockedURLs", {"urls": ["*/api/backdrop*"]})

    def draw_backdrop(self):
        self._browser.send("Network.setBlockedURLs", {"urls": []})

    def open(self, **fields):
        self.page.goto(f"{self.site}/#{urlencode(fields, doseq=True)}")
        self.wait()

    def wait(self):
        expect(self.page.locator("#reports")).to_have_attribute("aria-busy", "false")

    def reach(self, control):
        if self.by_touch:
            return control.tap()
        expect(control).to_be_visible()
        for _ in range(80):
            if not (side := control.evaluate(_SIDE)):
                return None
            self.page.keyboard.press("Tab" if side > 0 else "Shift+Tab")
        raise AssertionError(f"The keyboard does not reach {control}.")

    def use(self, control):
        self.reach(control)
        if not self.by_touch:
            self.page.keyboard.press("Space" if control.get_attribute("type") == "checkbox" else "Enter")

    def press(self, name, within=None):
        """Uses the first button of that name, and waits for any answer."""
        self.use((within or self.page).get_by_role("button", name=name, exact=isinstance(name, str)).first)
        self.wait()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, text):
        """A line break in the text is the key Enter."""
        self.reach(self.field(label))
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text.removesuffix("\n"))
        if text.endswith("\n"):
            self.page.keyboard.press("Enter")

    def wish(self, sentence, label="Wishes"):
        self.type(label, f"{sentence}\n")
        expect(self.field(label)).to_have_value("")
        self.wait()

    def set(self, label, value):
        """Gives a value to a control whose picker is the browser's own, once it is reached."""
        control = self.page.get_by_label(label).first
        if not self.by_touch:
            self.reach(control)
        is_menu = control.evaluate("node => node.tagName") == "SELECT"
        control.select_option(value) if is_menu else control.fill(value)

    def take_completion(self, text):
        options = self.page.get_by_role("listbox").get_by_role("option")
        option = options.filter(has_text=text).first
        if self.by_touch:
            return option.tap()
        expect(option).to_be_visible()
        for _ in range(options.all_text_contents().index(option.text_content()) + 1):
            self.page.keyboard.press("ArrowDown")
        return self.page.keyboard.press("Enter")

    def card(self, text):
        return self.page.locator(".stops .card", has_text=text).first

    def ids(self):
        """What tells the stops apart, whatever their order: the name, the kind and the address."""
        self.wait()
        script = "cards => cards.map(card => card.querySelector('h3 span + span').textContent + \
            (card.querySelector('.address')?.textContent ?? ''))"
        return set(self.page.locator(".stops .card").evaluate_all(script))

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_bytes().decode()


@contextmanager
def visit(browser, site, way="keys-1280", **options):
    with watched_page(browser, **WAYS[way], **options) as page:
        yield Visitor(page, str(site).rstrip("/"), way.startswith("touch"))


def expect_stops(frame, *answers):
    """The answers' stops are listed and pinned in their order. A place with no name goes by its kind."""
    stops = [stop for answer in answers for stop in answer.route.stops]
    titles = [stop.attributes.get("name:en", stop.name) or re.compile(".") for stop in stops]
    expect(frame.locator(".stops li:not([data-stop=end]) strong")).to_have_text(titles)
    numbers = [str(number + 1) for answer in answers for number in range(len(answer.route.stops))]
    expect(frame.locator("#map .pin.stop")).to_have_text(numbers)
