"""No text is cut off or covered, on any tab. FUSS_SCREENSHOTS names a folder for pictures of all."""

import os
import re
import signal
from pathlib import Path

from browsing import FUSS, MARKET, RIG, SAMPLE, press, seek, serve, view
from playwright.sync_api import expect

from conftest import ROOT

WINDOWS = [(360, 740), (820, 1100), (960, 700), (1280, 800), (667, 375)]
FIND_FAULTS = (Path(__file__).parent / "text_faults.js").read_text().rstrip().removesuffix(";")


def redrawn(page):
    """Waits for a frame that was begun after now."""
    for _ in range(2):
        page.evaluate("""() => {
            for (const it of document.querySelectorAll("section")) delete it.dataset.step;
            dispatchEvent(new Event("resize"));
        }""")
        expect(page.locator("section:visible")).to_have_attribute("data-step", re.compile(r"\d"))


def faults_in_all_windows(page, name):
    faults = set()
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        redrawn(page)
        faults |= {f"{name} at {width}: {fault}" for fault in page.evaluate(FIND_FAULTS)}
        if folder := os.environ.get("FUSS_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png", caret="initial")
    return faults


def check_tabs(page, name, also=lambda: None):
    faults = set()
    for tab in page.locator("#header nav button").all_inner_texts():
        press(page, tab)
        faults |= faults_in_all_windows(page, f"{name}-{tab}")
        also()
    assert sorted(faults) == []


def test_the_check_finds_each_kind_of_fault(page):
    page.set_content("""
        <p style="width: 20px; overflow: hidden; white-space: nowrap">too long</p>
        <p style="height: 2px; margin: 0">upper</p><p style="margin: 0">lower</p>
        <p>hidden</p><div style="position: relative; top: -40px; height: 40px"></div>""")
    assert {"cut off: too long", "overlap: upper / lower", "covered: hidden"} <= set(
        page.evaluate(FIND_FAULTS)
    )


def test_a_game_log(sandbox, page, sample):
    view(sandbox, page, SAMPLE)
    seek(page, len(re.findall(r"\(show", sample[: sample.index("indirect_free_kick")])) + 2)
    expect(page.locator("#mode")).to_contain_text("Indirect free kick")
    page.get_by_label("Follow a player").select_option("l7")
    check_tabs(page, "log")
    press(page, "Match")
    redrawn(page)
    pitch, section = (page.locator(it).bounding_box() for it in (".pitch", "section:visible"))
    assert pitch["y"] + pitch["height"] <= section["y"] + section["height"]
    assert pitch["height"] > 200
    press(page, "Figures")
    for stage in ("Heat", "Passes", "Shots"):
        press(page, stage)
        assert faults_in_all_windows(page, f"log-{stage}") == set()


def test_a_rescue_run_that_waits_for_a_module_says_so_on_every_tab(sandbox, page):
    run = ["rescue", "run", "--buildings=60", "--seed=3", "--watch", "--paused", "--run-dir=run"]
    page.goto(serve(sandbox, FUSS, *run)[1])
    expect(page.locator("#stage")).to_have_text("Paused")
    expect(page).to_have_title("City, seed 3 · FUSS")
    for step in (1, 2):
        press(page, "Step forward")
        expect(page.locator("#step")).to_have_value(str(step))
    radio = sandbox.pid_of("radio")
    os.kill(radio, signal.SIGSTOP)
    try:
        press(page, "Play")
        check_tabs(
            page, "rescue", lambda: expect(page.locator("#stage")).to_have_text("Waiting for radio")
        )
        expect(page.locator("#banners")).to_contain_text("for radio, which is in phase")
    finally:
        os.kill(radio, signal.SIGCONT)


def test_a_market_beside_another(sandbox, page):
    for seed in (1, 2):
        sandbox.succeeds(
            sandbox.start(
                FUSS, "run", MARKET, "--steps=900", f"--seed={seed}", f"--record={seed}.mcap"
            )
        )
    view(sandbox, page, "1.mcap", "2.mcap", at="#block=market.accounts&step=700")
    check_tabs(page, "market")


def test_loops(sandbox, page):
    view(
        sandbox, page, ROOT / "libfuss/tests/fixtures/format-2/run.mcap", program=RIG, at="#step=5"
    )
    check_tabs(page, "loops")


def test_soccerbots(sandbox, page):
    page.goto(serve(sandbox, FUSS, "soccerbots", "match", "--seed=1", "--watch", "--paused")[1])
    expect(page.locator("#stage")).to_have_text("Paused")
    press(page, "Step forward")
    assert faults_in_all_windows(page, "soccerbots") == set()


def test_a_study(sandbox, page):
    options = [
        "--vary=miller.every=200ms,500ms,1s",
        "--vary=baker.id=2,20",
        "--seeds=3",
        "--until=20s",
    ]
    measures = ["--measure=market.efficiency", "--measure=max(market.book.last_price)"]
    sandbox.succeeds(
        sandbox.start(
            FUSS, "sweep", MARKET, *options, *measures, "--log=market.book", "--run-dir=s"
        )
    )
    view(sandbox, page, "s", at="?run=c1-s7&beside=c2-s7#step=90")
    check_tabs(page, "study")
