"""Plots, tables and the diagram, against what the runs have logged."""

import random
import re
import shutil
from datetime import datetime
from itertools import count

import pytest
import samples
from browsing import FUSS, MARKET, RIG, figure, logged, plotting, press, seek, serve, view
from playwright.sync_api import expect

from conftest import BIN, PATIENCE, ROOT, eventually

LOOPS = ROOT / "libfuss/tests/fixtures/format-2/run.mcap"


def check_against_logs(page, logs, last_step):
    """`logs` has the rows and the column for each name that is plotted."""
    for step in [min(35, last_step), *random.Random(1).sample(range(last_step + 1), 12)]:
        seek(page, step)
        for name, (rows, column) in logs.items():
            cells = [row[column] for row in rows if int(row["step"]) <= step]
            expected = float(cells[-1]) if cells and cells[-1] else None
            assert figure(page, name) == expected, (name, step)


def corners(page, label):
    """Those of a plot's first line, in percent from its left and its top."""
    plot = page.get_by_role("img", name=re.compile(f"^{re.escape(label)},"))
    path = plot.locator(".series").first.get_attribute("d")
    return [(move, float(x), float(y)) for move, x, y in re.findall(r"([ML])(\S+) ([-\d.]+)", path)]


def test_the_markets_figures_are_its_logs_and_an_absent_one_is_a_gap(sandbox, page):
    run = [FUSS, "run", MARKET, "--record=r.mcap", "--log=market.book", "--run-dir=run"]
    sandbox.succeeds(sandbox.start(*run))
    rows = logged(sandbox.path / "run/market.book.csv")
    names = [f"market.book.{field}" for field in ("last_price", "bid.price", "ask.price")]
    view(sandbox, page, "r.mcap", at=plotting(*names))
    check_against_logs(page, {name: (rows, name) for name in names}, int(rows[-1]["step"]))

    seek(page, int(next(row for row in rows[40:] if not row[names[1]])["step"]))
    assert figure(page, names[1]) is None
    assert [move for move, *_ in corners(page, names[1])].count("M") > 5
    prices = {float(row[names[0]]) for row in rows if row[names[0]]}
    low, high = min(prices), max(prices)
    drawn = {round(high - (high - low) * y / 100) for *_, y in corners(page, names[0])}
    assert drawn == prices


def test_the_market_opens_on_its_prices_and_trades(sandbox, page):
    run = [FUSS, "run", MARKET, "--steps=400", "--record=r.mcap", "--log=market.book"]
    sandbox.succeeds(sandbox.start(*run, "--run-dir=run"))
    book = logged(sandbox.path / "run/market.book.csv")[-1]
    view(sandbox, page, "r.mcap")
    seek(page, 400)
    assert figure(page, "market.book.last_price") == float(book["market.book.last_price"])
    trades = page.locator("#trades tbody tr")
    expect(trades).to_have_count(int(book["market.book.trades"]))
    *_, price, buyer, seller = trades.last.locator("td").all_inner_texts()
    assert price == book["market.book.last_price"]
    assert buyer in ("miller", "baker", "brewer", "grocer")
    assert seller in ("hill-farm", "vale-farm", "granary", "importer")


def test_the_feeder_has_true_figures_dates_a_diagram_and_a_table_of_houses(
    sandbox, page, monkeypatch
):
    shutil.copytree(ROOT / "examples/feeder", sandbox.path, dirs_exist_ok=True)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "target/pandapower"))
    logs = ["--log=voltage", "--run-dir=run", "--steps=40"]
    page.goto(serve(sandbox, BIN / "fuss", "run", "scenario.toml", "--watch", *logs)[1])
    expect(page.locator("#stage")).to_have_text("Ended", timeout=1000 * PATIENCE)
    expect(page.locator("section:visible .series").nth(2)).to_be_attached()
    expect(page.locator("section:visible .ticks")).to_contain_text(re.compile(r"\d\d:\d\d"))
    expect(page.locator(".feeds")).to_contain_text("street feeds operator: voltage")
    voltages = logged(sandbox.path / "run/voltage.csv")
    houses = sorted({row["key"] for row in voltages})

    press(page, "Blocks")
    page.get_by_label("Search the blocks").fill("VOLT")
    expect(page.locator(".list button")).to_have_count(1)
    page.locator(".list button").click()
    expect(page.locator(".content tbody tr")).to_have_count(len(houses))
    for _ in range(2):
        page.get_by_title("Sort by value").click()
    expect(page.locator("[aria-sort=descending]")).to_contain_text("value")
    last = {row["key"]: float(row["voltage"]) for row in voltages}
    cells = page.locator(".content td data").evaluate_all("all => all.map(it => +it.value)")
    assert cells == sorted(last.values(), reverse=True)
    page.get_by_label("Search the rows").fill(houses[-1])
    expect(page.locator(".content tbody tr")).to_have_count(1)
    press(page, "Plot value of the first rows")
    own = [row for row in voltages if row["key"] == houses[-1]]
    check_against_logs(page, {f"voltage.{houses[-1]}": (own, "voltage")}, 40)
    seek(page, int(own[-1]["step"]))
    shown = datetime.fromisoformat(page.locator("#time").inner_text().replace(" +", "+"))
    assert shown.isoformat() == datetime.fromisoformat(own[-1]["date"]).isoformat()
    check_rounds(page, "grid", int(own[-1]["step"]))


def check_rounds(page, loop, step):
    """Those that are plotted for a step are those that the tab Run has."""
    page.goto(page.url.split("#")[0] + plotting(f"rounds of {loop}", f"residuals of {loop}"))
    expect(page.locator(f"[data-line='rounds of {loop}']")).to_be_visible()
    seek(page, step)
    rounds = figure(page, f"rounds of {loop}")
    assert rounds > 1
    assert figure(page, f"residuals of {loop}") < 1e-6
    assert len({y for *_, y in corners(page, f"residuals of {loop}")}) > 5
    press(page, "Run")
    expect(page.get_by_title(f"round {rounds:.0f} of loop {loop}").first).to_be_attached()
    expect(page.get_by_title(f"round {rounds + 1:.0f} of loop {loop}")).to_have_count(0)


def test_an_fmu_opens_on_plots_whose_figures_are_its_logs(sandbox, page):
    samples.write(sandbox.path / "lag.fmu", samples.files(samples.LAG, 3))
    sandbox.write(
        "s.toml", "until = '5s'\nmodules.lag = { fmu = 'lag.fmu', step = '1ms', parameters.u = 2 }"
    )
    run = [FUSS, "run", "s.toml", "--watch", "--paused", "--log=lag.y", "--run-dir=run"]
    page.goto(serve(sandbox, *run)[1])
    press(page, "Play")
    expect(page.locator("#stage")).to_have_text("Ended")
    rows = eventually(lambda: (rows := logged(sandbox.path / "run/lag.y.csv"))[5000:] and rows)
    check_against_logs(page, {"lag.y": (rows, "lag.y")}, int(rows[-1]["step"]))


def test_a_spike_survives_thinning_and_all_plots_zoom_together(sandbox, page):
    rows = (f"{at},{7 if at == 12_345 else at % 2},{at}" for at in range(20_000))
    sandbox.write("d.csv", "\n".join(["time,spiky [kW],ramp", *rows]))
    sandbox.write("s.toml", "modules.d.data = 'd.csv'")
    page.goto(serve(sandbox, FUSS, "run", "s.toml", "--watch", "--paused")[1])
    press(page, "Play")
    expect(page.locator("#stage")).to_have_text("Ended")
    expect(page.locator("section:visible .zoom")).to_contain_text("to 5 h 33 min")
    expect(page.locator("[data-line='d.spiky']")).to_contain_text("kW")
    spikes = [x for _, x, y in corners(page, "d.spiky") if y == 0]
    assert spikes == [pytest.approx(100 * 12_345 / 19_999, abs=0.01)]
    assert len(corners(page, "d.spiky")) < 5000

    boxes = [plot.bounding_box() for plot in page.locator("section:visible .plots > svg").all()]
    assert len({(box["x"], box["width"]) for box in boxes}) == 1 < len(boxes)
    expect(page.locator("section:visible .ticks")).to_have_count(1)
    x, y, width = boxes[0]["x"], boxes[0]["y"] + 30, boxes[0]["width"]
    page.mouse.move(x + 0.6 * width, y)
    page.mouse.down()
    page.mouse.move(x + 0.65 * width, y)
    page.mouse.up()
    ramp = page.get_by_role(
        "img", name=re.compile(r"^d.ramp, from (119|120)\d\d to (129|130)\d\d$")
    )
    expect(ramp).to_be_visible()
    assert [x for _, x, y in corners(page, "d.spiky") if y == 0] == [pytest.approx(34.5, abs=3)]
    ramp.click()
    expect(page.locator("[data-line='d.ramp'] b")).to_have_text(re.compile(r"12[45]\d\d"))
    press(page, "The whole run")
    expect(page.get_by_role("img", name="d.ramp, from 0 to 19999")).to_be_visible()


def test_the_diagram_has_loops_delays_and_wakings(sandbox, page):
    view(sandbox, page, LOOPS, program=RIG)
    expect(page.locator(".diagram .looped")).to_have_text(
        ["m0 loop l0", "m1 loop l0", "m2 loop l1"]
    )
    feeds = page.locator(".feeds li")
    expect(page.locator(".diagram g")).to_have_count(feeds.count())
    for kind, words in [(".delayed", "delayed by"), (".wakes", " wakes ")]:
        assert page.locator(f".diagram {kind}").count() == feeds.filter(has_text=words).count() > 0
    page.locator("[data-module=m1]").click()
    expect(feeds.filter(has_not_text="m1")).to_have_count(0)


def test_each_call_of_an_event_phase_is_a_dot(sandbox, page):
    log = ["--log=market.orders", "--run-dir=run"]
    sandbox.succeeds(sandbox.start(FUSS, "run", MARKET, "--steps=200", "--record=r.mcap", *log))
    view(sandbox, page, "r.mcap", at=plotting("events of miller"))
    seek(page, 200)
    orders = logged(sandbox.path / "run/market.orders.csv")
    quotes = [row for row in orders if row["market.orders.quote.trader"] == "1"]
    assert len(corners(page, "events of miller")) > len(quotes) > 3
    seek(page, int(quotes[1]["step"]))
    assert figure(page, "events of miller") == 1
    seek(page, int(quotes[1]["step"]) + 1)
    assert figure(page, "events of miller") is None


def test_two_recordings_lie_over_each_other_and_part_at_a_step(sandbox, page):
    books = []
    for name, leaves in [("a", "4m"), ("b", "3s")]:
        run = [FUSS, "run", MARKET, "--until=20s", f"--set=brewer.leaves={leaves}"]
        logs = [f"--record={name}.mcap", "--log=market.book", f"--run-dir={name}"]
        sandbox.succeeds(sandbox.start(*run, *logs))
        books.append(logged(sandbox.path / name / "market.book.csv"))
    view(sandbox, page, "a.mcap", "b.mcap", at=plotting("market.book.trades"))

    def held(book, step):
        return next(
            (list(row.values())[2:] for row in book[::-1] if int(row["step"]) <= step), None
        )

    first = next(step for step in count() if held(books[0], step) != held(books[1], step))
    expect(page.get_by_role("button", name=f"market.book at step {first}")).to_be_visible()
    assert 0 < int(page.locator("#parting").inner_text().split()[-1]) <= first
    seek(page, int(books[0][-1]["step"]))
    figures = page.locator("section:visible [data-line] data")
    expect(figures).to_have_text([book[-1]["market.book.trades"] for book in books])
    expect(page.locator("section:visible .series.dashed")).to_have_count(1)
    view(sandbox, page, "a.mcap", "a.mcap")
    expect(page.locator("#parting")).to_contain_text("Their blocks are the same")


def record_data(sandbox, name, text, more=""):
    sandbox.write(f"{name}.csv", text)
    sandbox.write(f"{name}.toml", f"{more}\nmodules.d.data = '{name}.csv'")
    sandbox.succeeds(sandbox.start(FUSS, "run", f"{name}.toml", f"--record={name}.mcap"))


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("time,x [kW]\n0,1\n60,2\n90,3", "the time at step 2"),
        ("time,x [W]\n0,1\n10,2\n20,3", "the unit of d.x"),
        ("time,y\n0,1\n10,2\n20,3", "no block in common"),
    ],
)
def test_the_same_numbers_do_not_make_two_runs_the_same(sandbox, page, other, words):
    record_data(sandbox, "a", "time,x [kW]\n0,1\n10,2\n20,3")
    record_data(sandbox, "b", other)
    view(sandbox, page, "a.mcap", "b.mcap")
    expect(page.locator(".parting")).to_contain_text(words)


def test_dates_follow_a_change_of_the_clocks_in_a_recording_and_in_a_sweep(sandbox, page):
    rows = "\n".join(["time,x [kW]", *(f"{3600 * hour},{hour}" for hour in range(5))])
    record_data(sandbox, "a", rows, "start = 2025-10-26T00:00:00\nzone = 'Europe/Berlin'")
    sandbox.succeeds(sandbox.start(FUSS, "sweep", "a.toml", "--seed=1", "--log=d.x", "--run-dir=s"))
    for shown, at in [("a.mcap", ""), ("s", "?run=c1-s1#tab=overview")]:
        view(sandbox, page, shown, at=at)
        seek(page, 5)
        expect(page.locator("#time")).to_have_text("2025-10-26 03:00:00 +01:00")
        expect(page.locator("section:visible [data-line='d.x']")).to_have_text("d.x4kW")
        hours = ["2025-10-26", "01:00", "02:00", "02:00", "03:00"]
        expect(page.locator("section:visible .ticks span", has_not_text=":30")).to_have_text(hours)


def test_a_sweep_shows_its_measures_and_each_runs_logs(sandbox, page):
    options = [
        "--vary=miller.every=200ms,1s",
        "--vary=baker.id=2,20,22",
        "--seeds=2",
        "--until=20s",
    ]
    logs = ["--log=market.accounts", "--log=market.efficiency", "--run-dir=study"]
    sandbox.succeeds(
        sandbox.start(FUSS, "sweep", MARKET, *options, "--measure=market.efficiency", *logs)
    )
    results = logged(sandbox.path / "study/results.csv")
    view(sandbox, page, "study")
    expect(page.locator(".study tbody tr")).to_have_count(12)
    page.get_by_role("combobox", name="Against").select_option("baker.id")
    plot = page.get_by_role("img", name=re.compile("^market.efficiency against baker.id"))
    measured = [float(row["market.efficiency"]) for row in results]
    expect(plot).to_have_attribute(
        "aria-label", re.compile(f"{min(measured):.6g} to {max(measured):.6g}")
    )
    dots = plot.locator(".dots").evaluate_all("all => all.map(it => it.getAttribute('d'))")
    assert [path.count("M") for path in dots] == [6, 6]

    run = results[-1]["run"]
    page.get_by_role("link", name=run).click()
    expect(page.locator("h1")).to_contain_text(run)
    rows = logged(sandbox.path / f"study/runs/{run}/market.efficiency.csv")
    check_against_logs(
        page, {"market.efficiency": (rows, "market.efficiency")}, int(rows[-1]["step"])
    )
    press(page, "Study")
    page.get_by_role("link", name="compare").first.click()
    expect(page.locator("#parting")).to_contain_text("They part at step")
    assert "no sweep.json" in sandbox.fails(sandbox.start(FUSS, "view", "study/runs"))


def test_a_picture_of_the_last_release_still_plots(sandbox, page):
    sandbox.succeeds(sandbox.start(FUSS, "run", MARKET, "--steps=5", "--record=r.mcap"))
    view(sandbox, page, "r.mcap")
    script = """async () => {
        const [{ plot }, { render }] = await Promise.all([import("./plot.js"), import("./dom.js")]);
        const points = [3, null, 5].map((value, step) => ({ step, time: step, value }));
        const element = document.createElement("div");
        const figureAt = (step) => {
            render(element, plot("Level", points, step, () => {}));
            return element.querySelector("b").textContent;
        };
        return [0, 1, 2].map(figureAt).concat(element.querySelector("svg").ariaLabel);
    }"""
    assert page.evaluate(script) == ["3", "", "5", "Level, from 3 to 5"]
