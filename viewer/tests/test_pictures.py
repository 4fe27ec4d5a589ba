"""What can be read and chosen in the pictures of soccer and rescue."""

import json
import re

from browsing import FUSS, MATCH, SAMPLE, logged, press, seek, serve, step, view
from playwright.sync_api import expect

from conftest import eventually


def test_the_whole_commentary_passes_and_shots_are_there_for_the_keyboard(sandbox, page, sample):
    view(sandbox, page, SAMPLE)
    seek(page, sample.count("(show "))
    commentary = page.locator(".commentary")
    expect(commentary.get_by_text("Goal for")).to_have_count(9)
    expect(commentary.get_by_text("Half time.")).to_have_count(1)
    press(page, "Figures")
    expect(page.locator(".totals")).to_contain_text("up to cycle 6000")
    expect(page.locator("[data-total='Yellow cards'], [data-total=Interceptions]")).to_have_count(2)

    press(page, "Passes")
    expect(page.get_by_role("button", name=re.compile(r": 1 pass$")).first).to_be_attached()
    page.locator("#header nav button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator("#tip")).to_have_text(re.compile(r"Left \d+ and \d+: \d+ pass"))
    page.keyboard.press("Enter")
    expect(page.locator(".portrait")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".portrait")).to_have_count(0)

    press(page, "Shots")
    expect(page.locator(".shot").first).to_be_attached()
    page.locator("#header nav button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator("#tip")).to_contain_text("in cycle")
    page.keyboard.press("Enter")
    found = json.loads(sandbox.succeeds(sandbox.start(FUSS, "soccer", "analyze", SAMPLE, "--json")))
    kicked = found["logs"][0]["shots"][0]["time"]
    expect(page.locator("[data-player]")).to_have_count(22)
    expect(page.locator("#cycle")).to_have_text(re.compile(f"^({kicked - 1}|{kicked})$"))

    press(page, "Commentary")
    expect(commentary).to_contain_text("Kick-off for")
    page.get_by_role("button", name="Figures").focus()
    page.keyboard.press("Tab")
    cycle = page.locator(":focus small").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("#cycle")).to_have_text(cycle)

    page.get_by_label("Follow a player").select_option("r4")
    expect(page).to_have_url(re.compile("followed=r4"))
    page.reload()
    expect(page.locator(".portrait")).to_contain_text("Right 4")


def test_a_shoot_out_has_its_winner_and_its_marks(sandbox, page):
    rules = ["server::half_time=2", "server::nr_extra_halfs=0", "server::penalty_shoot_outs=on"]
    result = json.loads(
        sandbox.succeeds(sandbox.start(FUSS, *MATCH, *rules, "--record=r.mcap", "--json"))
    )
    view(sandbox, page, "r.mcap")
    seek(page, result["steps"])
    left, right = map(
        int, re.search(r"\((\d+) . (\d+)\)", page.locator("#score").inner_text()).groups()
    )
    assert left != right
    winner = f"{'Left' if left > right else 'Right'} wins the shoot-out {max(left, right)}"
    expect(page.locator(".commentary li").first).to_contain_text(winner)
    expect(page.locator(".mark.major")).to_have_count(left + right)
    expect(page.locator(".mark:not(.major)").first).to_have_attribute(
        "title", re.compile("Penalty miss")
    )


def test_a_match_without_teams_is_told_properly_and_keeps_its_size(sandbox, page):
    sandbox.write("s.toml", "pace = 2\n[modules]\nfield = {}\nreferee = {}")
    page.set_viewport_size({"width": 960, "height": 600})
    page.goto(serve(sandbox, FUSS, "run", "s.toml", "--watch")[1])
    press(page, "Kick off")
    expect(page.locator(".commentary")).to_contain_text("Kick-off for Left.")
    press(page, "Drop ball")
    expect(page.locator(".commentary")).to_contain_text("The referee drops the ball.")
    live = page.locator(".pitch").bounding_box()
    eventually(lambda: step(page) > 3)
    seek(page, 2)
    assert page.locator(".pitch").bounding_box() == live


def test_people_buildings_and_blockades_tell_their_state(sandbox, page):
    run = [FUSS, "rescue", "run", "--buildings=60", "--seed=3", "--agents=rest", "--steps=30"]
    logs = ["--log=rescue.health", "--log=rescue.ruins", "--log=rescue.rubble", "--run-dir=run"]
    sandbox.succeeds(sandbox.start(*run, *logs, "--record=r.mcap"))
    view(sandbox, page, "r.mcap")
    seek(page, 30)
    inspected, picker = page.locator("#inspected"), page.get_by_label("Inspect")
    expect(page.locator(".legend")).to_contain_text(re.compile("Centre.*Hydrant"))
    for block, column, label in [("health", "hp", "HP"), ("ruins", "brokenness", "Brokenness")]:
        row = logged(sandbox.path / f"run/rescue.{block}.csv")[-1]
        picker.select_option(row["key"])
        expect(inspected.locator("h2")).to_have_text(re.compile(f" {row['key']}$"))
        expect(inspected.locator(f"dt:text-is('{label}') + dd")).to_have_text(
            row[f"rescue.{block}.{column}"]
        )
    row = logged(sandbox.path / "run/rescue.rubble.csv")[-1]
    picker.select_option(row["rescue.rubble.blockades.0.id"])
    expect(inspected).to_contain_text(f"Repair cost{row['rescue.rubble.blockades.0.repair_cost']}")
    page.keyboard.press("Escape")
    expect(inspected).to_be_empty()

    find = """(canvas, colour) => {
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        pen.drawImage(canvas, 0, 0);
        const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
        const pixels = new Uint32Array(data.buffer);
        const isInside = (_, at) => [0, -1, 1, -canvas.width, canvas.width].every((it) => pixels[at + it] === colour);
        const at = pixels.findIndex(isInside);
        return { x: at % canvas.width, y: Math.floor(at / canvas.width) };
    }"""
    canvas = page.locator("canvas")
    canvas.hover(position=canvas.evaluate(find, 0xFFFFA34A))
    expect(inspected).to_contain_text(re.compile(r"Police force \d+HP"))
    canvas.click(position=canvas.evaluate(find, 0xFF809E2F))
    picker.hover()
    expect(inspected).to_contain_text(re.compile(r"Refuge \d+"))
