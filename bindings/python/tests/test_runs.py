"""What happens around a module and its run: forks, callers that die, stored files and checks."""

import datetime
import os
import pty
import select
import signal
import subprocess
import sys

import fuss_sim
import pytest
from mcap.reader import make_reader

from conftest import BIN, PATIENCE, eventually

MODULE = """
import os, pathlib, sys, time
from fuss_sim import *
COUNT = Value("count", int)

class Model(Module):
    calls = 0

    def __init__(self, **parameters):
        self.parameters = parameters

    def declare(self, me):
        me.keeps_no_state()
        me.join_phase(Phase.timer("tick", 1)).updates(COUNT)

    def cycle(self, cycle):
        {}

Model.main()
"""
COUNTING = "cycle.upload(COUNT, cycle.download(COUNT) + 1)"


def scenario(sandbox, work=COUNTING, more="", after=""):
    sandbox.write("model.py", MODULE.format(work) + after)
    sandbox.write(
        "scenario.toml", f"seed = 7\n[modules.model]\ncommand = 'python3 model.py'\n{more}"
    )
    return sandbox.path / "scenario.toml"


def is_gone(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return ") Z " in stat.read()
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_a_hidden_counter_is_named(sandbox):
    scenario(sandbox, "self.calls += 1; cycle.upload(COUNT, self.calls)")
    error = sandbox.fails(sandbox.fuss("check", "--determinism", "scenario.toml", "--steps=20"))
    assert "at step 10, in phase `tick`, module `model` wrote block `count` differently" in error
    scenario(sandbox)
    passed = sandbox.succeeds(sandbox.fuss("check", "--determinism", "scenario.toml", "--steps=20"))
    assert "module `model` was restarted, and went on the same" in passed


@pytest.mark.parametrize("leaving", ["sys.exit(0)", "sys.exit(3)", "1 / 0"])
def test_a_forked_child_that_leaves_does_not_touch_the_run(sandbox, leaving):
    fork = f"cycle.step == 2 and os.waitpid(os.fork() or {leaving}, 0); {COUNTING}"
    report = fuss_sim.run(scenario(sandbox, fork), steps=6, log="count", history=True)
    assert (report.steps, list(report.logs["count"].values)) == (6, [1, 2, 3, 4, 5, 6])
    assert len(report.history) == 32
    assert report.history == fuss_sim.run(scenario(sandbox), steps=6, history=True).history


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_ends_with_the_python_that_started_it_and_leaves_its_checkpoint(sandbox, ending):
    scenario(sandbox)
    call = "import fuss_sim; fuss_sim.run('scenario.toml', run_dir='run', checkpoint='saved')"
    caller = sandbox.start(sys.executable, "-c", call)
    status = sandbox.status_when(lambda status: status["step"] > 0)
    caller.send_signal(ending)
    eventually(lambda: is_gone(status["pid"]) and is_gone(status["modules"][0]["pid"]))
    assert sandbox.json("run", "--restore=saved", "--steps=1")["steps"] >= status["step"]


def test_an_error_after_the_last_step_is_shown_and_fails_the_call(sandbox, capfd):
    with pytest.raises(fuss_sim.RunError, match="its own files may not be whole"):
        fuss_sim.run(scenario(sandbox, after="open('/absent/results.csv', 'w')"), steps=2)
    assert "FileNotFoundError" in capfd.readouterr().err


def test_dates_and_times_arrive_as_tomllib_gives_them(sandbox):
    dates = "start = 2025-06-21T00:00:00+02:00, 'a/b' = [2025-06-21, '2025-06-21'], at.noon = 12:00"
    path = scenario(sandbox, "cycle.end_run(repr(self.parameters))", f"parameters = {{ {dates} }}")
    zone = datetime.timezone(datetime.timedelta(hours=2))
    assert fuss_sim.run(path).outcome == repr(
        {
            "a/b": [datetime.date(2025, 6, 21), "2025-06-21"],
            "at": {"noon": datetime.time(12)},
            "start": datetime.datetime(2025, 6, 21, tzinfo=zone),
        }
    )


def test_a_leap_second_is_refused_by_its_parameter_s_name(sandbox):
    path = scenario(sandbox, more="parameters.start = 2016-12-31T23:59:60Z")
    with pytest.raises(fuss_sim.RunError, match="its parameter `start` has 2016-12-31T23:59:60Z"):
        fuss_sim.run(path)


def test_a_log_may_go_to_a_path_that_is_not_utf_8(sandbox):
    scenario(sandbox)
    name = os.fsdecode(b"caf\xe9.csv")
    sandbox.succeeds(sandbox.fuss("run", "scenario.toml", "--steps=2", f"--log=count={name}"))
    assert (sandbox.path / name).read_text().splitlines()[-1] == "1,2,2"


def test_a_type_that_no_block_holds_is_refused_without_protobuf(sandbox):
    program = "import sys; sys.modules['google'] = None; from fuss_sim import *; Channel('x', dict)"
    error = sandbox.fails(sandbox.start(sys.executable, "-c", program))
    assert "cannot hold <class 'dict'>. Give float, int" in error


def test_a_module_in_python_says_that_it_waits_for_a_frozen_kernel(sandbox):
    scenario(sandbox)
    run = sandbox.fuss("run", "scenario.toml", "--paused", "--run-dir=run")
    sandbox.status_when(lambda status: status["state"] == "paused")
    run.send_signal(signal.SIGSTOP)
    assert "module `model` waits for its kernel" in run.stderr.readline()


def test_a_replay_mends_a_killed_run_s_recording_for_other_readers(sandbox):
    scenario(sandbox)
    run = sandbox.fuss("run", "scenario.toml", "--pace=100", "--record=killed", "--run-dir=run")
    sandbox.status_when(lambda status: status["step"] > 150)
    run.kill()
    run.wait()
    steps = sandbox.json("replay", "killed", "--record=whole")["steps"]
    with open(sandbox.path / "whole", "rb") as file:
        assert len(list(make_reader(file).iter_messages())) > steps > 0


@pytest.mark.parametrize(
    "command", [["replay", "stored"], ["run", "--steps=5", "--restore=stored"]]
)
def test_at_a_terminal_the_commands_of_a_stranger_s_file_are_asked_about(sandbox, command):
    def at_terminal(typed, *options):
        """Whether it asked, and whether it then ran."""
        (sandbox.path / "ran").unlink(missing_ok=True)
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        arguments = [BIN / "fuss", *command, *options]
        subprocess.run(arguments, cwd=sandbox.path, timeout=PATIENCE, check=False, **streams)
        shown = b""
        while b"python3 model.py" not in shown or select.select([ours], [], [], 0.1)[0]:
            shown += os.read(ours, 1 << 16)
        os.close(ours)
        os.close(theirs)
        return b"Start them?" in shown, (sandbox.path / "ran").exists()

    path = scenario(sandbox, "pathlib.Path('ran').touch()")
    sandbox.json("run", "scenario.toml", "--steps=3", "--record=stored")
    assert at_terminal(b"") == (False, True)
    path.write_text(path.read_text().replace("model.py", "other.py"))
    assert at_terminal(b"\n") == (True, False)
    assert at_terminal(b"y\n") == (True, True)
    assert at_terminal(b"", "--trust") == (False, True)
