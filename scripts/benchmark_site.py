"""What the site costs a visitor, as a table of docs/benchmark.md.

python scripts/benchmark_site.py FOLDER     where build_site.py wrote it
"""

import re
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, expect

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from benchmark_browser import drag_latencies
from browsing import chromium
from visiting import DESKTOP, PHONE, Server, cell, press, serve, view, write
from website import pages, plans

# Milliseconds from the request to a frame with the whole text, its fonts and the first pictures.
READABLE = """window.readable = new Promise((resolve) => addEventListener("load", async () => {
  await document.fonts.ready;
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}))"""

# Milliseconds from each click on a cell's button to its result.
WATCH_CHECKS = """window.checks = [];
addEventListener("click", ({ target, timeStamp }) => {
  const cell = target.closest(".controls button") && target.closest(".cell");
  if (!cell) return;
  new MutationObserver((_, observer) => {
    if (cell.ariaBusy === "true") return;
    observer.disconnect();
    checks.push(performance.now() - timeStamp);
  }).observe(cell, { attributeFilter: ["aria-busy"] });
}, true)"""


def megabytes(server: Server) -> float:
    """Sent since the last call."""
    total = sum(size for _, size in server.sent) / 1e6
    server.sent.clear()
    return total


def reading(browser: Browser, server: Server, screen: dict[str, int]) -> tuple[float, float]:
    """The most megabytes and seconds that any lesson takes, with nothing cached."""
    sizes, times = [], []
    for language, folder in pages.FOLDERS.items():
        for lesson in pages.lessons(language):
            with browser.new_page(viewport=screen) as page:
                page.add_init_script(READABLE)
                page.goto(f"{server.url}{folder}{lesson.name}.html")
                times.append(page.evaluate("readable") / 1000)
                page.wait_for_load_state("networkidle")
                sizes.append(megabytes(server))
    return max(sizes), max(times)


def python(browser: Browser, server: Server) -> tuple[float, float, float, list[float]]:
    """Megabytes at first and on the other pages, seconds to a first verdict, and later checks'."""
    costs, checks = [], []
    with browser.new_page(viewport=DESKTOP) as page:
        page.add_init_script(WATCH_CHECKS)
        for lesson in pages.lessons("en"):
            if not re.match("(0[1-9]|10)_", lesson.name):
                continue
            page.goto(f"{server.url}{lesson.name}.html")
            exercises = [entry for entry in plans.plan(lesson)["cells"] if entry["check"]]
            press(cell(page, exercises[0]["id"]))
            worker = ("assets/python-", "assets/emlib-", "assets/worker")
            server.sent[:] = [sent for sent in server.sent if any(w in sent[0] for w in worker)]
            costs.append((megabytes(server), page.evaluate("checks.pop()") / 1000))
            for entry in exercises:
                stub = entry["code"].replace(entry["check"], "")
                exercise = cell(page, entry["id"])
                write(exercise, f"{stub}\n{plans.solutions(lesson)[entry['id']]}")
                expect(press(exercise).locator(".verdict.passed")).to_be_visible()
            checks += [time / 1000 for time in page.evaluate("checks")]
    return costs[0][0], max(size for size, _ in costs[1:]), costs[0][1], checks


def dragging(browser: Browser, server: Server) -> float:
    with browser.new_page(viewport={"width": 1280, "height": 1000}) as page:
        page.goto(f"{server.url}explorer.html")
        explorer = view(page, "explorer")
        for name in ("Random start", "Reset"):  # Python loads here
            explorer.get_by_role("button", name=name).click()
            expect(explorer.locator(".em-player")).to_have_attribute("aria-busy", "false")
        return median(drag_latencies(page))


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1], "index.html").is_file():
        sys.exit(__doc__)
    expect.set_options(timeout=90_000)
    with serve(sys.argv[1]) as server, chromium() as browser:
        size, seconds = reading(browser, server, DESKTOP)
        on_a_phone, _ = reading(browser, server, PHONE)
        first, again, ready, checks = python(browser, server)
        drag = dragging(browser, server)
    print(f"""| what | result | target |
|---|--:|--:|
| the largest lesson, until nothing more is fetched | {size:.2f} MB | 1.5 MB |
| the same, on a phone | {on_a_phone:.2f} MB | 1.5 MB |
| the slowest lesson, until it is readable | {seconds:.2f} s | 1.5 s |
| Python, the first time | {first:.1f} MB | 15 MB |
| Python, on later pages | {again:.1f} MB | 0 |
| from the first press of Check to its verdict | {ready:.1f} s | 6 s |
| a later check, median of {len(checks)} | {median(checks):.2f} s | 1 s |
| the slowest of those | {max(checks):.2f} s | 1 s |
| drag to redrawn fit on Iris, median | {drag:.0f} ms | 33 ms |""")


if __name__ == "__main__":
    main()
