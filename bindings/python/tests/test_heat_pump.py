"""examples/heat-pump: C, Python and Rust together give the numbers of one plain loop."""

import csv
import os
import runpy
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from c_programs import is_clean_under_valgrind, require_programs

from conftest import ROOT, eventually, require

EXAMPLE = ROOT / "examples/heat-pump"
# Started directly, since the scenario's `program` would have cargo build it anew.
PROGRAM = ROOT / "target/debug/examples/heat-pump"
BLOCKS = ["temperature", "demand", "heat"]
HOUR = 3600


@pytest.fixture
def house(sandbox, monkeypatch):
    require_programs("make", "cc")
    for name in ["scenario.toml", "building.c", "Makefile", "pump.py"]:
        shutil.copy(EXAMPLE / name, sandbox.path)
    monkeypatch.setenv("FUSS", str(ROOT))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    sandbox.succeeds(sandbox.start("make", "CFLAGS=-Werror"))
    return sandbox


def start(house, *options, within=()):
    logs = [f"--log={block}={block}.csv" for block in BLOCKS]
    return house.start(*within, PROGRAM, "run", "scenario.toml", *logs, *options)


def leave_to_us(house, *modules):
    scenario = (house.path / "scenario.toml").read_text()
    for section in (f"[modules.{module}]\n" for module in modules):
        scenario = scenario.replace(section, section + "elsewhere = true\n")
    house.write("scenario.toml", scenario)


def assert_equals_reference(house, seconds):
    reference = list(runpy.run_path(EXAMPLE / "reference.py")["simulate"](seconds))
    for block in BLOCKS:
        with open(house.path / f"{block}.csv") as log:
            logged = [(float(row["time"]), float(row[block]).hex()) for row in csv.DictReader(log)]
        assert logged == [(time, value.hex()) for time, name, value in reference if name == block]


def test_it_equals_the_reference(house):
    house.succeeds(start(house))
    assert_equals_reference(house, 6 * HOUR)


def new_host(house, *unshare):
    """Returns the process that keeps the namespace alive, and the words that run a command in it."""
    pid = house.start(*unshare, "--net", "sleep", "600").pid
    eventually(lambda: Path(f"/proc/{pid}/comm").read_text() == "sleep\n")
    return pid, ["nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials"]


def test_it_equals_the_reference_across_two_network_namespaces(house):
    require_programs("unshare", "nsenter", "ip")
    unshare = ["unshare", "--user", "--map-root-user"]
    pair = "ip link add near type veth peer name far"
    failed, why = subprocess.getstatusoutput(f"{' '.join(unshare)} --net {pair}")
    require(not failed, f"network namespaces cannot be made: {why}")
    _, near = new_host(house, *unshare)
    far_pid, far = new_host(house, *near, "unshare")
    for host, command in [
        (near, f"{pair} netns {far_pid}"),
        (near, "ip address add 10.0.0.1/24 dev near"),
        (near, "ip link set near up"),
        (far, "ip address add 10.0.0.2/24 dev far"),
        (far, "ip link set far up"),
    ]:
        house.succeeds(house.start(*host, *command.split()))

    leave_to_us(house, "building", "pump")
    house.succeeds(house.fuss("credentials", "keys"))
    run = start(house, "--until=2h", "--kernel=10.0.0.1:7400", "--credentials=keys", within=near)
    there = [*far, "env", "FUSS_KERNEL=10.0.0.1:7400", "FUSS_CREDENTIALS=keys"]
    building = house.start(*there, "FUSS_MODULE=building", "./building")
    pump = house.start(*there, "FUSS_MODULE=pump", "python3", "pump.py")
    for process in [building, pump, run]:
        house.succeeds(process)
    assert_equals_reference(house, 2 * HOUR)


def kill_in_mid_run(house, module, steps):
    """Pausing first makes sure that the run has not ended by then."""
    run = start(house, "--until=4h", "--paused", "--run-dir=run")
    house.status_when(lambda status: status["state"] == "paused")
    house.succeeds(house.fuss("step", steps, "--run-dir=run"))
    os.kill(house.pid_of(module), signal.SIGKILL)
    house.fuss("resume", "--run-dir=run").wait()
    return run


def test_killing_the_python_model_changes_nothing(house):
    # Past the pump's 1,024th call, so that it has a state to load as well as calls to repeat.
    run = kill_in_mid_run(house, "pump", steps=13_000)
    house.succeeds(run)
    assert "module `pump` ended before the run did" in run.communicate()[1]
    assert_equals_reference(house, 4 * HOUR)


def test_killing_the_c_program_stops_the_run_and_says_why(house):
    errors = house.fails(kill_in_mid_run(house, "building", steps=100))
    assert "module `building` was lost at step 100, and its private state with it" in errors
    assert "must save and load that state" in errors


def test_the_c_program_is_clean_under_valgrind(house):
    leave_to_us(house, "building")
    run = start(house, "--until=10m", f"--kernel=unix:{house.path}/kernel")
    assert is_clean_under_valgrind(house, "building", "./building")
    house.succeeds(run)
    assert_equals_reference(house, 600)
