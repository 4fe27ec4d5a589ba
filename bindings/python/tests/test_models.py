"""The examples that bring models of other tools give the results of those tools."""

import os
import runpy
import signal
import sys

import fuss_sim
import numpy as np
import pytest

from conftest import ROOT

EXAMPLES = ROOT / "examples"
DAY = 86_400


def plain_simpy_trace(seconds):
    shop = runpy.run_path(EXAMPLES / "repair-shop/shop.py")["Shop"](1, machines=8, mechanics=2)
    shop.env.run(until=seconds)
    return [(pytest.approx(time, abs=1e-9, rel=0), line) for time, line in shop.trace]


def test_a_simpy_model_has_simpy_s_trace_and_is_called_only_for_its_events():
    report = fuss_sim.run(EXAMPLES / "repair-shop/scenario.toml", log="trace")
    log = report.logs["trace"]
    assert list(zip(log.time, log.values, strict=True)) == plain_simpy_trace(7 * DAY)
    assert report.steps == 1 + len(set(log.time)) > 1500


def test_the_simpy_model_outlasts_a_kill_and_a_checkpoint(sandbox):
    shop = EXAMPLES / "repair-shop/scenario.toml"
    expected = sandbox.json("run", shop, "--history")
    run = sandbox.fuss("run", shop, "--history", "--paused", "--run-dir=run")
    sandbox.status_when(lambda status: status["state"] == "paused")
    sandbox.succeeds(sandbox.fuss("step", 1200, "--run-dir=run"))
    os.kill(sandbox.pid_of("shop"), signal.SIGKILL)
    for command in [["step", 5], ["checkpoint", "saved"], ["resume"]]:
        sandbox.succeeds(sandbox.fuss(*command, "--run-dir=run"))
    assert expected["history"] in sandbox.succeeds(run)
    assert sandbox.json("run", "--restore=saved", "--trust", "--until=7days") == expected


# What mosaik's tutorial collects: by key, the last number of each second.
EVERY_STRIDE_IS_1 = [[1] * 10] * 3
MOSAIK_S_OUTPUT = {
    "alone": {
        "count": [range(3, 13), range(4, 14), range(4, 14)],
        "stride": EVERY_STRIDE_IS_1,
    },
    "with-agents": {
        "count": [
            [0, 2, 2, 0, -2, -2, 0, 2, 2, 0],
            [2, 2, 0, -2, -2, 0, 2, 2, 0, -2],
            [2, 0, -2, -2, 0, 2, 2, 0, -2, -2],
        ],
        "stride": [
            [1, 1, -1, -1, -1, 1, 1, 1, -1, -1],
            [1, -1, -1, -1, 1, 1, 1, -1, -1, -1],
            [-1, -1, -1, 1, 1, 1, -1, -1, -1, 1],
        ],
        "advice": [{2: -1, 5: 1, 8: -1}, {1: -1, 4: 1, 7: -1}, {0: -1, 3: 1, 6: -1, 9: 1}],
    },
    "scenario": {
        "count": [[-1, 0, 2, 2, 2, 2], [1, 2, 2, 0, 0, 0], [-1, 0, 2, 2, 2, 2]],
        "stride": [[1, 1, 1, 0, 0, 0], [1, 1, -1, 0, 0, 0], [1, 1, 1, 0, 0, 0]],
        "advice": [{3: 0}, {2: -1, 3: 0}, {3: 0}],
        "orders": [{3: 0}],
    },
}


@pytest.mark.parametrize(("demo", "output"), MOSAIK_S_OUTPUT.items())
def test_the_counters_give_what_mosaik_s_tutorial_does(demo, output):
    logs = fuss_sim.run(EXAMPLES / f"counters/{demo}.toml", log=output).logs
    for block, expected in output.items():
        log, found = logs[block], [{} for _ in expected]
        for row, (time, number) in enumerate(zip(log.time, log.values, strict=True)):
            found[log.columns["key"][row] if "key" in log.columns else 0][time] = number
        assert found == [it if isinstance(it, dict) else dict(enumerate(it)) for it in expected]


@pytest.fixture
def feeder(monkeypatch):
    """pandapower needs other versions of some packages than our tests, and so has its own."""
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}/target/pandapower{os.pathsep}{EXAMPLES}/feeder")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return EXAMPLES / "feeder/scenario.toml"


def test_the_feeder_has_the_voltages_of_one_script(sandbox, feeder):
    seconds = int(os.environ.get("FUSS_FEEDER_SECONDS", "1300"))
    save = f"numpy.save('right', [[t, *v] for t, v in reference.simulate(1, {seconds})])"
    script = sandbox.start(sys.executable, "-c", f"import numpy, reference; {save}")
    report = fuss_sim.run(feeder, until=seconds, log=["voltage", "car", "setpoint"])
    sandbox.succeeds(script)
    right, frame = np.load(sandbox.path / "right.npy"), report.frame()
    times = (frame.index - frame.index[0]).total_seconds()
    voltages = frame[[f"voltage.no-{house}" for house in range(1, 41)]].to_numpy()
    assert set(times) <= set(right[:, 0])
    error = abs(voltages[np.searchsorted(times, right[:, 0], "right") - 1] - right[:, 1:]).max()
    print(f"{len(right)} instants, with voltages off by at most {error:.1e}")
    assert error < 1e-6
    assert str(frame.index[0]) == "2025-06-21 10:00:00+02:00"
    assert list(report.logs["setpoint"].time[:3]) == [0.25, 600.25, 1200.25]
    assert len(report.logs["car"].time) > 3


def test_sumo_outlasts_kills_before_and_after_it_has_saved_and_a_checkpoint(sandbox):
    traffic = [EXAMPLES / "traffic/scenario.toml", "--history", "--until=10min"]
    expected = sandbox.json("run", *traffic, "--log=light", "--log=cars")
    assert (sandbox.path / "light.csv").read_text().count("yellow") > 5
    assert ",car.50," in (sandbox.path / "cars.csv").read_text()
    run = sandbox.fuss("run", *traffic, "--paused", "--run-dir=run")
    sandbox.status_when(lambda status: status["state"] == "paused")
    for command in [["step", 200], ["checkpoint", "saved"], ["step", 333], ["resume"]]:
        if command[0] != "step":
            os.kill(sandbox.pid_of("road"), signal.SIGKILL)
        sandbox.succeeds(sandbox.fuss(*command, "--run-dir=run"))
    assert expected["history"] in sandbox.succeeds(run)
    assert sandbox.json("run", "--restore=saved", "--trust") == expected
