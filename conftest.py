"""Scenarios in a folder of their own, run by the `fuss` command of this Python's environment."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

pytest_plugins = ["browsing"]

ROOT = Path(__file__).parent
BIN = Path(sys.executable).parent
# Reached only by a test that is going to fail.
PATIENCE = 120

# A shell's background job ignores Ctrl-C, and so would the programs that we send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


def require(is_met, reason):
    """Skips the test unless it is met. In CI it fails."""
    if not is_met:
        (pytest.fail if "CI" in os.environ else pytest.skip)(reason)


def eventually(attempt):
    deadline = time.monotonic() + PATIENCE
    while not (found := attempt()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def thermostat_in(folder):
    """The example's scenario, with the program that the tests have built."""
    program = f'"{ROOT}/target/debug/examples/thermostat"'
    text = (ROOT / "examples/thermostat/scenario.toml").read_text()
    scenario = folder / "scenario.toml"
    scenario.write_text(re.sub("(?m)^program = .*", f"program = '{program}'", text))
    return scenario


class Sandbox:
    def __init__(self, path):
        self.path = path
        self.processes = []

    def write(self, name, text):
        (self.path / name).write_text(textwrap.dedent(text))

    def start(self, *command):
        """In a process group of its own, as a shell would."""
        process = subprocess.Popen(
            command,
            cwd=self.path,
            env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        )
        self.processes.append(process)
        return process

    def fuss(self, *arguments):
        return self.start(BIN / "fuss", *map(str, arguments))

    def succeeds(self, process):
        """Returns its standard output."""
        output, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, errors
        return output

    def fails(self, process):
        """Returns its standard error."""
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 1, errors
        return errors

    def json(self, *arguments):
        return json.loads(self.succeeds(self.fuss(*arguments, "--json")))

    def status_when(self, wanted):
        """Of the run that was given `--run-dir run`."""

        def attempt():
            output, _ = self.fuss("status", "--json", "--run-dir", "run").communicate()
            return output and wanted(status := json.loads(output)) and status

        return eventually(attempt)

    def pid_of(self, module):
        def pid(status):
            return next(one["pid"] for one in status["modules"] if one["name"] == module)

        return pid(self.status_when(pid))


@pytest.fixture
def sandbox(tmp_path):
    box = Sandbox(tmp_path)
    yield box
    for process in box.processes:
        process.kill()
        process.wait()
