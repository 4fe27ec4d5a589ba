"""Holds, uploads between phases, and coming back after a broken connection."""

import json
import socket
import sys
from threading import Thread

import pytest

from conftest import eventually

OPERATOR = """
import threading
from fuss_sim import *

ORDER = Value("order", float, unit="W")

def give(order):
    link.upload(ORDER, order)
    link.release()

with connect() as link:
    link.is_an_edge()
    link.keeps_no_state()
    link.uploads(ORDER)
    link.join_phase(Phase.timer("ask", 1)).reads(ORDER)
    for cycle in link:
        assert cycle.download(ORDER) == 1000 * cycle.step
        cycle.hold("thinking")
        if cycle.step % 3 == 0:
            threading.Timer(0.05, give, [1000 * cycle.step + 1000]).start()
            continue
        if cycle.step % 3 == 1:
            link.answer()
        give(1000 * cycle.step + 1000)
"""


def test_a_hold_keeps_the_step_until_an_upload_from_any_thread(sandbox):
    sandbox.write("operator.py", OPERATOR)
    sandbox.write("scenario.toml", "steps = 7\nmodules.operator.command = 'python3 -P operator.py'")
    report = sandbox.json("run", "scenario.toml", "--record=run.mcap")
    assert report["steps"] == 7
    assert sandbox.json("replay", "run.mcap", "--verify")["digest"] == report["digest"]


COUNTER = """
import sys
from fuss_sim import *

COUNT = Value("count", int)

class Counter(Module):
    count = 0

    def declare(self, me):
        me.join_phase(Phase.timer("count", 1)).writes(COUNT)

    def cycle(self, cycle):
        self.count += 1
        cycle.upload(COUNT, self.count)

    def save(self):
        return bytes([self.count])

    def load(self, state):
        (self.count,) = state

if sys.argv[1] == "class":
    Counter.main("counter", kernel="unix:relay")
else:
    with connect("counter", kernel="unix:relay") as link:
        counter = Counter()
        link.saves_state(counter.save, counter.load)
        counter.declare(link)
        for cycle in link:
            counter.cycle(cycle)
"""


class Relay:
    """Between a module and its kernel, with connections that the test can cut."""

    def __init__(self, folder):
        self.folder, self.ends = folder, []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(f"{folder}/relay")
        self.listener.listen()
        Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while True:
            near, far = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
            far.connect(f"{self.folder}/kernel")
            self.ends += [near, far]
            for pair in [(near, far), (far, near)]:
                Thread(target=self.copy, args=pair, daemon=True).start()

    def copy(self, source, sink):
        try:
            while data := source.recv(4096):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass


@pytest.mark.parametrize("style", ["class", "loop"])
def test_a_module_whose_connection_breaks_dials_again_and_catches_up(sandbox, style):
    sandbox.write("counter.py", COUNTER)
    sandbox.write("scenario.toml", "steps = 9\nmodules.counter.elsewhere = true")
    options = ["--json", "--paused", "--run-dir=run", f"--kernel=unix:{sandbox.path}/kernel"]
    run, relay = sandbox.fuss("run", "scenario.toml", "--log=count", *options), Relay(sandbox.path)
    sandbox.status_when(lambda status: True)
    module = sandbox.start(sys.executable, "counter.py", style)
    sandbox.status_when(lambda status: status["state"] == "paused")
    sandbox.succeeds(sandbox.fuss("step", 4, "--run-dir=run"))
    relay.ends[0].shutdown(socket.SHUT_RDWR)
    eventually(lambda: len(relay.ends) > 2)
    sandbox.succeeds(sandbox.fuss("resume", "--run-dir=run"))
    assert json.loads(sandbox.succeeds(run))["steps"] == 9
    sandbox.succeeds(module)
    assert (sandbox.path / "run/count.csv").read_text().endswith("\n8,9,9\n")
