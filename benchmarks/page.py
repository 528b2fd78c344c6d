"""Times the map page in Chromium, over loopback. Needs the `serve` extra, playwright, and chromium on PATH.

python benchmarks/page.py [--repeats 10] [--wishes "sushi, art, kids"] [-- FLAGS OF SERVE]

Times are taken inside the browser, up to the frame after the result is there. Each load starts with an empty cache.
"""

import argparse
import json
import shutil
import statistics
from collections import defaultdict
from urllib.parse import urlencode

from playwright.sync_api import Browser, sync_playwright
from processes import server

# `settled` is the time of the frame that shows the page's next finished answer.
WATCH = """
window.nextAnswer = () => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
        if (document.getElementById("reports")?.ariaBusy !== "false") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
});
window.settled = nextAnswer();
"""
TIMED = "async () => {{ const [start, done] = [performance.now(), nextAnswer()]; {}; return (await done) - start; }}"
CLICK = "[...document.querySelectorAll('button')].find((each) => each.textContent === '{}').click()"
EDITS = {
    "Not this one": CLICK.format("Not this one"),
    "Back": "history.back()",
    "Remove a wish": "document.querySelector('.chip .square').click()",
    "Add a wish, as a sentence": "const field = document.querySelector('.wishes input');"
    "field.value = 'and a museum'; field.form.requestSubmit()",
}


def measure(browser: Browser, address: str, wishes: list[str], times: dict[str, list[float]]) -> None:
    trip = {"depart": "2027-01-05T11:00", "until": "18:00", "end": "start"}
    links = {
        "Load the empty page": {},
        "Load a link with its answer": {"wishes": json.dumps(wishes)},
        "Load a timed trip": {"wishes": json.dumps(wishes), "options": json.dumps(trip)},
    }
    for title, fields in links.items():
        context = browser.new_context(viewport={"width": 390, "height": 760}, locale="en")
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(f"{address}/#{urlencode(fields)}")
        times[title].append(page.evaluate("settled"))
        for name, script in EDITS.items() if fields else ():
            # A visitor looks before the next edit, and meanwhile the backdrop is drawn.
            page.wait_for_timeout(1000)
            times[name + ", on a timed trip" * ("options" in fields)].append(page.evaluate(TIMED.format(script)))
        context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--wishes", default="sushi, art, kids")
    parser.add_argument("flags", nargs="*", default=["--data", "helsinki"])
    arguments = parser.parse_args()
    times: dict[str, list[float]] = defaultdict(list)
    with server(*arguments.flags) as (_, port), sync_playwright() as driver:
        offline = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        for _ in range(arguments.repeats):
            measure(browser, f"http://127.0.0.1:{port}", arguments.wishes.split(", "), times)
        browser.close()
    print(f"{'':45}{'median, ms':>12}{'least':>8}{'most':>8}")
    for name, each in times.items():
        print(f"{name:45}{statistics.median(each):12.0f}{min(each):8.0f}{max(each):8.0f}")


if __name__ == "__main__":
    main()
