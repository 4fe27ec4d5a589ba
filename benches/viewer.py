"""How long the viewer takes to zoom to one spike in a run of a million steps.

    python benches/viewer.py [FUSS]

It needs Playwright, and Chromium on the path.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

STEPS, SPIKE, ROUNDS = 1_000_000, 618_033, 10
PATIENCE_MS = 600_000
# From letting the pointer go to the frame after the one that has the new line.
TIME_NEXT_ZOOM = """() => {
    window.zoomed = new Promise((resolve) => addEventListener("pointerup", () => {
        const [began, line] = [performance.now(), document.querySelector(".overview .series")];
        const painted = () => setTimeout(() => resolve(performance.now() - began));
        new MutationObserver(() => requestAnimationFrame(painted)).observe(line, { attributes: true });
    }, { once: true, capture: true }));
}"""


def spike_at(page: Page) -> float:
    """As a share of the plot's width."""
    line = page.locator(".overview .series").get_attribute("d") or ""
    (percent,) = re.findall(r"[ML]([\d.]+) 0.00", line)
    return float(percent) / 100


def zoom_to_spike(page: Page) -> float:
    """Drags over a fiftieth of the plot, and gives the milliseconds."""
    box = page.locator(".overview .plots > svg").bounding_box()
    assert box
    x, y = box["x"] + spike_at(page) * box["width"], box["y"] + 20
    page.mouse.move(x - box["width"] / 100, y)
    page.mouse.down()
    page.mouse.move(x + box["width"] / 100, y)
    page.evaluate(TIME_NEXT_ZOOM)
    page.mouse.up()
    return float(page.evaluate("window.zoomed"))


def measure(page: Page, url: str) -> None:
    page.goto(f"{url}#plot=data.level")
    began = time.perf_counter()
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".overview")).to_have_attribute(
        "data-step", str(STEPS), timeout=PATIENCE_MS
    )
    expect(page.locator("#stage")).to_have_text("Ended")
    print(f"The run was played and plotted in {time.perf_counter() - began:.1f} s.")
    rounds = []
    for _ in range(ROUNDS):
        page.wait_for_timeout(300)
        assert abs(spike_at(page) - SPIKE / STEPS) < 1e-4
        rounds.append([zoom_to_spike(page) for _ in range(3)])
        page.get_by_role("button", name="The whole run").click()
    for level, times in enumerate(zip(*rounds, strict=True), 1):
        middle, longest = statistics.median(times), max(times)
        print(
            f"Zoom {level}, to {STEPS // 50**level} steps: {middle:.0f} ms, and at most {longest:.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuss", nargs="?", default="fuss")
    command = [parser.parse_args().fuss, "run", "--watch", "--paused", "--single-process"]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        rows = (f"{step},{9 if step == SPIKE else step % 7 / 7}\n" for step in range(STEPS))
        Path(name, "data.csv").write_text("time,level\n" + "".join(rows))
        (scenario := Path(name, "scenario.toml")).write_text("modules.data.data = 'data.csv'")
        with subprocess.Popen([*command, scenario], stderr=subprocess.PIPE, text=True) as run:
            try:
                found = (re.search(r"http://\S+/", line) for line in run.stderr or [])
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                measure(browser.new_page(), next(filter(None, found))[0])
            finally:
                run.kill()


if __name__ == "__main__":
    main()
