"""Modules in Python, as classes and with their own loops."""

import json
import os
import signal
import sys

import fuss_sim
import numpy as np
import pytest

from conftest import BIN, ROOT

IMPORTS = """
import pickle
import numpy as np
from fuss_sim import *
"""

WALKER = """
POSITION = Value("position", float)

class Walker(Module):
    def __init__(self, stride: float = 1.0):
        self.stride, self.position = stride, 0.0

    def declare(self, me):
        me.join_phase(Phase.timer("walk", 0.1)).writes(POSITION)

    def cycle(self, cycle):
        self.position += cycle.random("stride").normal(0, self.stride)
        cycle.upload(POSITION, self.position)

class Saver(Walker):
    def save(self):
        return pickle.dumps(self.position)

    def load(self, state):
        self.position = pickle.loads(state)
"""

WALKING_LOOP = """
link, state = connect(), {"position": 0.0}
link.join_phase(Phase.timer("walk", 0.1)).writes(POSITION)
link.saves_state(lambda: pickle.dumps(state), lambda saved: state.update(pickle.loads(saved)))
while cycle := link.next_phase():
    state["position"] += cycle.random("stride").normal(0, 1.0)
    cycle.upload(POSITION, state["position"])
"""

BARE_LOOP = """
link = connect()
link.join_phase(Phase.timer("tick", 1))
while cycle := link.next_phase():
    1 / (3 - cycle.step)
"""


def scenario(sandbox, source, more="", steps=20):
    sandbox.write("model.py", IMPORTS + source)
    sandbox.write(
        "scenario.toml",
        f"seed = 7\nsteps = {steps}\n[modules.model]\ncommand = 'python3 model.py'\n{more}",
    )
    return sandbox.path / "scenario.toml"


def in_a_phase(body, block="Value('block', float)"):
    return f"""
BLOCK = {block}
with connect() as link:
    link.join_phase(Phase.timer("tick", 1)).updates(BLOCK)
    for cycle in link:
        {body}
"""


@pytest.mark.parametrize("ending", ["Saver.main()", WALKING_LOOP], ids=["class", "loop"])
def test_saved_state_outlasts_kills_checkpoints_and_replays(sandbox, ending):
    scenario(sandbox, WALKER + ending, steps=1500)
    expected = sandbox.json("run", "scenario.toml")
    run = sandbox.fuss("run", "scenario.toml", "--json", "--paused", "--run-dir=run", "--record=r")
    # Before the first save, and after it.
    for steps in [100, 1100]:
        sandbox.status_when(lambda status: status["state"] == "paused")
        sandbox.succeeds(sandbox.fuss("step", steps, "--run-dir=run"))
        os.kill(sandbox.pid_of("model"), signal.SIGKILL)
    sandbox.succeeds(sandbox.fuss("checkpoint", "saved", "--run-dir=run"))
    sandbox.succeeds(sandbox.fuss("resume", "--run-dir=run"))
    assert json.loads(sandbox.succeeds(run)) == expected
    assert sandbox.json("run", "--restore", "saved") == expected
    assert sandbox.json("replay", "r", "--verify")["digest"] == expected["digest"]


def test_a_module_that_cannot_save_is_never_started_again(sandbox):
    scenario(sandbox, WALKER + "Walker.main()")
    run = sandbox.fuss("run", "scenario.toml", "--paused", "--run-dir=run")
    sandbox.status_when(lambda status: status["state"] == "paused")
    os.kill(sandbox.pid_of("model"), signal.SIGKILL)
    assert "module `model` was lost at step 0, and its private state" in sandbox.fails(run)


def test_chance_is_that_of_rust():
    random, order = fuss_sim.Random(7, "noise", 3, 100), list(range(6))
    random.shuffle(order)
    assert order == [4, 0, 2, 3, 1, 5]
    draws = random.uniform(-1, 1), random.normal(10, 2), random.below(1000)
    assert draws == (-0.6278430660253125, 13.700170689054621, 311)


def test_every_type_and_kind_of_block_arrives_as_it_was_sent(sandbox):
    source = """
from google.protobuf.type_pb2 import Type
ITEMS = [
    (float, -0.0), (int, -2**63), (bool, True), (str, "é"), (bytes, b"\\0\\xff"),
    (Array(2, 3), np.arange(6.0).reshape(3, 2).T), (np.ndarray, np.array([np.inf])),
    (Type, Type(name="with imports", source_context={"file_name": "x"})),
]
BLOCKS = [[kind(f"{kind.__name__}{n}", holds) for kind in (Value, Table, Channel)]
          for n, (holds, _) in enumerate(ITEMS)]
with connect() as link:
    link.join_phase(Phase.timer("send", 1)).writes(*sum(BLOCKS, []))
    link.join_phase(Phase.after("check", "send", 0)).reads(*sum(BLOCKS, []))
    for cycle in link:
        for (value, table, channel), (_, item) in zip(BLOCKS, ITEMS):
            if cycle.phase == "send":
                cycle.upload(value, item)
                cycle.upload(table, (cycle.step + 1, item))
                cycle.remove(table, cycle.step)
                cycle.upload(channel, item)
                continue
            rows, (sent,) = cycle.download(table), cycle.download(channel)
            assert list(rows) == [cycle.step + 1] and cycle.step not in rows
            for found in [cycle.download(value), rows[cycle.step + 1], sent]:
                assert repr(found) == repr(item), found
        if cycle.phase == "check" and cycle.step == 2:
            cycle.end_run("all arrived")
"""
    assert fuss_sim.run(scenario(sandbox, source)).outcome == "all arrived"


@pytest.mark.parametrize(
    ("block", "body", "error"),
    [
        (
            "Value('t', float)",
            "cycle.upload(BLOCK, '1')",
            "TypeError: block `t` holds float, not str",
        ),
        (
            "Value('n', int)",
            "cycle.upload(BLOCK, 1.5)",
            "TypeError: block `n` holds int, not float",
        ),
        (
            "Value('a', Array(2, 3))",
            "cycle.upload(BLOCK, np.ones((3, 2)))",
            "ValueError: block `a` holds an array of shape (2, 3), not (3, 2)",
        ),
        (
            "Value('a', Array())",
            "cycle.upload(BLOCK, [1j])",
            "TypeError: block `a` holds an array of real numbers, not list of complex128",
        ),
        (
            "Value('a', Array())",
            "cycle.upload(BLOCK, [1, 2]); cycle.download(Value('a', Array(3)))",
            "ValueError: block `a` should hold an array of shape (3,), but was given 2 numbers",
        ),
        (
            "Value('heat', float)",
            "cycle.download(Value('haet', float))",
            "LookupError: the module has declared no block `haet`. Did you mean `heat`?",
        ),
        (
            "Value('heat', float)",
            "cycle.download(Table('heat', int))",
            "TypeError: block `heat` is declared as a value of fuss.data.v1.Number, but used as a table",
        ),
        (
            "Value('a', Array())",
            "cycle.upload(BLOCK, np.ma.array([5.0], mask=[1]))",
            "with no mask",
        ),
        ("Value('t', float)", "Phase.timer('p', '10s')", "phase `p`: `interval` is '10s'. Give a"),
        ("Value('t', float)", "cycle.random('rain', -1)", "ValueError: `entity` is -1. Give a"),
        ("Table('t', float)", "cycle.remove(BLOCK, 0.5)", "TypeError: block `t`: the key is 0.5"),
        ("Table('t', float)", "cycle.upload(BLOCK, 1.0)", "TypeError: block `t` is a table"),
        ("Value('t', float)", "cycle.download('t')", "TypeError: expected a Value, a Table or"),
    ],
)
def test_a_wrong_type_shape_or_name_says_what_was_expected(sandbox, block, body, error):
    with pytest.raises(fuss_sim.RunError) as raised:
        fuss_sim.run(scenario(sandbox, in_a_phase(body, block)))
    assert error in str(raised.value)


@pytest.mark.parametrize(
    "source",
    [
        in_a_phase("1 / (3 - cycle.step)"),
        BARE_LOOP,
    ],
    ids=["with", "bare"],
)
def test_an_exception_shows_its_traceback_and_the_module_at_the_launcher(sandbox, source):
    scenario(sandbox, source)
    error = sandbox.fails(sandbox.fuss("run", "scenario.toml")).partition("error: ")[2]
    assert error.startswith("module `model`: in phase `tick` of step 3: it raised an exception")
    assert 'model.py", line' in error
    assert "1 / (3 - cycle.step)" in error
    assert error.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(
    ("parameter", "error"),
    [
        ("strid = 1", "it has no parameter `strid`. Did you mean `stride`?"),
        ("stride = 'long'", "its parameter `stride` must be float, not 'long'"),
    ],
)
def test_a_wrong_parameter_is_reported_at_its_line(sandbox, parameter, error):
    scenario(sandbox, WALKER + "Walker.main()", f"parameters.{parameter}")
    errors = sandbox.fails(sandbox.fuss("check", "scenario.toml"))
    assert errors.startswith(f"error: scenario.toml:5: module `model`: {error}")


def test_a_block_that_is_read_and_never_written_is_named(sandbox, capsys):
    source = """
with connect() as link:
    link.join_phase(Phase.timer("tick", 1)).writes(Value("heat", float)).reads(Value("haet", float))
"""
    fuss_sim.run(scenario(sandbox, source))
    warning = capsys.readouterr().err
    assert "module `model` reads block `haet`, which no module writes" in warning
    assert "Did you mean `heat`?" in warning


def test_a_loop_that_comes_to_its_own_end_ends_the_run(sandbox):
    report = fuss_sim.run(scenario(sandbox, in_a_phase("if cycle.step == 4: break")))
    assert (report.outcome, report.steps) == ("module `model` has finished", 6)


def test_the_last_outcome_of_a_phase_counts(sandbox):
    source = in_a_phase("cycle.end_run('first'); cycle.end_run('last')")
    assert fuss_sim.run(scenario(sandbox, source)).outcome == "last"


def test_ctrl_c_ends_a_wait_for_the_kernel_and_for_a_phase(sandbox):
    source = "link = connect('model', run_dir='run')\nprint(flush=True)\nlink.next_phase()"
    scenario(
        sandbox,
        "print(flush=True)\n" + source,
        "elsewhere = true\n[modules.absent]\ncommand = 'true'\nelsewhere = true",
    )
    for lines in [1, 2]:
        module = sandbox.start(sys.executable, "model.py")
        for _ in range(lines):
            module.stdout.readline()
        module.send_signal(signal.SIGINT)
        assert module.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
        sandbox.fuss("run", "scenario.toml", "--run-dir=run")


def test_logs_come_back_as_arrays_and_as_a_frame(sandbox, capsys):
    source = """
SLOW, GROWING, WORDS = Value("slow", float), Value("growing", Array()), Channel("words", str)
STOCK = Table("stock", int)
with connect() as link:
    link.join_phase(Phase.timer("tick", 0.5)).writes(SLOW, GROWING, WORDS, STOCK)
    for cycle in link:
        print("step", cycle.step)
        cycle.upload(GROWING, np.arange(cycle.step + 1) / 3)
        cycle.upload(WORDS, ["=1+1", "7", "'a', \\"b\\"\\n"][cycle.step])
        cycle.upload(STOCK, (cycle.step, 2**62 + cycle.step))
        if cycle.step != 1:
            cycle.upload(SLOW, 9.0)
            cycle.upload(SLOW, cycle.time / 3)
"""
    path = scenario(sandbox, source)
    logs = fuss_sim.run(path, until=1.5, log=["growing", "words", "stock"]).logs
    assert "step 2" in capsys.readouterr().err
    nan = np.nan
    expected = np.array([[0, nan, nan], [0, 1, nan], [0, 1, 2]]) / 3
    np.testing.assert_array_equal(logs["growing"].values, expected)
    assert logs["growing"].time.tolist() == [0, 0.5, 1]
    assert logs["words"].values.tolist() == ["=1+1", "7", "'a', \"b\"\n"]
    assert logs["stock"].frame().loc[1.0].tolist() == [3, 2, 2**62 + 2]

    frame = fuss_sim.run(path, steps=3, log=["slow", "growing"]).frame()
    assert frame["slow"].to_dict() == {0: 0, 0.5: 0, 1: 1 / 3}

    sandbox.json("run", "scenario.toml", "--steps=1", "--log=words", "--run-dir=run")
    assert (sandbox.path / "run/words.csv").read_text() == "time,step,words\n0,1,'=1+1\n"
    assert "Did you mean `words`?" in sandbox.fails(sandbox.fuss("run", path, "--log=wrods"))


def test_a_short_python_rule_changes_the_course_of_a_match(sandbox):
    example = ROOT / "examples/speed-limit"
    assert len((example / "speed_limit.py").read_text().splitlines()) < 30
    text = (example / "scenario.toml").read_text()
    sandbox.write("speed_limit.py", (example / "speed_limit.py").read_text())

    def play(name, text):
        sandbox.write(name, text)
        report = fuss_sim.run(sandbox.path / name, steps=500, log="soccer.news")
        calls = list(report.logs["soccer.news"].columns["soccer.news.call"])
        return report.digest, sum(call.startswith("free_kick") for call in calls)

    without = play(
        "without.toml", text[: text.index("[modules.speed")] + text[text.index("[modules.ref") :]
    )
    assert play("lenient.toml", text.replace("limit = 2.4", "limit = 9")) == without
    strict = play("strict.toml", text.replace("limit = 2.4", "limit = 1.5"))
    assert strict[0] != without[0]
    assert strict[1] > without[1] + 2


def test_the_command_plays_a_match_with_no_rust_at_hand(sandbox):
    match = ["soccer", "match", "--json", "--seed=7", "server::half_time=5"]
    bare = sandbox.start(
        "/usr/bin/env", "-i", f"TMPDIR={sandbox.path.parent}", BIN / "fuss", *match
    )
    assert sandbox.succeeds(bare) == sandbox.succeeds(sandbox.fuss(*match, "--single-process"))
