"""Events, delays and loops, in Python and in C."""

import json
import os
import signal

import fuss_sim
import pytest
from c_programs import build, is_clean_under_valgrind
from test_modules import in_a_phase, scenario

from conftest import ROOT

TANK = """
X, Y = Value("x", float), Value("y", float)

class Tank(Module):
    def __init__(self, gain: float):
        self.gain, self.level, self.before = gain, 1.0, 1.0

    def declare(self, me):
        me.join_phase(Phase.timer("tick", 1)).reads(X).writes(Y)

    def cycle(self, cycle):
        self.level += self.gain * cycle.download(X)
        cycle.upload(Y, self.level)

class Saver(Tank):
    def save(self):
        return pickle.dumps(self.level)

    def load(self, state):
        self.level = pickle.loads(state)

class Undoer(Tank):
    def declare(self, me):
        super().declare(me)
        me.handles_rounds()

    def cycle(self, cycle):
        if cycle.round == 0:
            self.before = self.level
        self.level = self.before
        super().cycle(cycle)
"""

PAIR = """
parameters.gain = 2
[modules.other]
command = "python3 model.py"
parameters.gain = -1.5
blocks = { x = "y", y = "x" }
[loops.pair]
modules = ["model", "other"]
"""


@pytest.mark.parametrize("kind", ["Saver", "Undoer"])
def test_a_loop_takes_implicit_steps(sandbox, kind):
    logs = fuss_sim.run(scenario(sandbox, f"{TANK}{kind}.main()", PAIR), log=["x", "y"]).logs
    x, y = 1, 1
    for found in zip(logs["x"].values, logs["y"].values, strict=True):
        x, y = (x - 1.5 * y) / 4, (y + 2 * x) / 4
        assert found == pytest.approx((x, y), abs=1e-8)
    assert list(logs["x"].time) == list(range(20))


def test_a_module_that_cannot_be_put_back_is_refused(sandbox):
    with pytest.raises(
        fuss_sim.RunError, match="`model` has private state that cannot be put back"
    ):
        fuss_sim.run(scenario(sandbox, f"{TANK}Tank.main()", PAIR))


def test_a_member_is_called_for_its_time_for_a_message_and_for_a_change(sandbox):
    source = """
MAIL, LEVEL, CALLS = Channel("mail", str), Value("level", float), Channel("calls", str)
with connect() as link:
    link.join_phase(Phase.event("act")).wakes_on(MAIL, LEVEL).writes(MAIL, LEVEL, CALLS)
    seed = link.seed
    for cycle in link:
        cycle.upload(CALLS, f"{seed} {cycle.download(MAIL)} {cycle.download(LEVEL)}")
        if cycle.time == 0:
            cycle.upload(MAIL, "late", after=0.3)
            cycle.upload(MAIL, "soon", after=0.1)
            cycle.wake_at(9)
        elif cycle.time == 0.1:
            cycle.wake_in(0.1)
        cycle.upload(LEVEL, 1)
"""
    report = fuss_sim.run(scenario(sandbox, source, "[delays]\nlevel = '2s'"), log="calls")
    assert list(zip(report.logs["calls"].time, report.logs["calls"].values, strict=True)) == [
        (0, "7 [] 0.0"),
        (0.1, "7 ['soon'] 0.0"),
        (0.2, "7 [] 0.0"),
        (0.3, "7 ['late'] 0.0"),
        (2, "7 [] 1.0"),
    ]
    assert report.outcome == "no event is left"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("cycle.wake_at(0.5 if cycle.time else 1)", "wake at 500ms, but the time is 1s already"),
        ("cycle.wake_in(-1)", "the time to wake in"),
        ("cycle.wake_in(float('nan'))", "the time to wake in"),
        ("cycle.wake_at('noon')", "the time to wake at"),
        ("cycle.upload(Table('t', int), (1, 1), after=1)", r"name it under \[delays\]"),
        ("cycle.ask_for_another_round()", "where no loop repeats it"),
    ],
)
def test_mistakes_are_named(sandbox, body, words):
    source = in_a_phase(body).replace(
        "    for", "    link.join_phase(Phase.event('wake'))\n    for"
    )
    with pytest.raises(fuss_sim.RunError, match=words):
        fuss_sim.run(scenario(sandbox, source))


@pytest.fixture
def courier(sandbox):
    build(sandbox.path / "timing", ROOT / "bindings/c/tests/timing.c")
    return "seed = 7\n[modules.c]\ncommand = './timing'\n"


def test_c_has_events_and_delayed_messages(sandbox, courier):
    sandbox.write("scenario.toml", f"{courier}elsewhere = true\nparameters.role = 'courier'")
    run = sandbox.fuss("run", "scenario.toml", f"--kernel=unix:{sandbox.path}/kernel", "--json")
    assert is_clean_under_valgrind(sandbox, "c", "./timing")
    report = json.loads(sandbox.succeeds(run))
    assert (report["steps"], report["time"], report["outcome"]) == (5, 4, "no event is left")


def test_c_has_rounds(sandbox, courier):
    loop = "parameters.role = 'rounds'\n[loops.own]\nmodules = ['c']"
    sandbox.write("scenario.toml", courier + loop)
    log = fuss_sim.run(sandbox.path / "scenario.toml", steps=3, log="total").logs["total"]
    assert list(log.values) == [3, 6, 9]


def test_status_has_what_is_pending_and_a_kill_changes_nothing(sandbox):
    scenario(sandbox, f"{TANK}Saver.main()", PAIR)
    expected = sandbox.json("run", "scenario.toml", "--history")
    run = sandbox.fuss("run", "scenario.toml", "--history", "--json", "--paused", "--run-dir=run")
    sandbox.status_when(lambda status: status["state"] == "paused")
    sandbox.succeeds(sandbox.fuss("step", 5, "--run-dir=run"))
    (loop,) = sandbox.json("status", "--run-dir=run")["loops"]
    assert (loop["name"], loop["settled"]) == ("pair", 5)
    os.kill(sandbox.pid_of("other"), signal.SIGKILL)
    sandbox.succeeds(sandbox.fuss("resume", "--run-dir=run"))
    assert json.loads(sandbox.succeeds(run)) == expected
