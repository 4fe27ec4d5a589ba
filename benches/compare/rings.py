"""Steps per second of a ring in which each member publishes 1 KiB and reads its neighbour's."""

import statistics
from collections.abc import Iterator

from figures import comparison, heading
from setting import ROOT, Setting, rate

BYTES = 1024
# By layout: the cores of HELICS that it is compared with, and how many members times steps FUSS
# and HELICS each do in a few seconds.
LAYOUTS = {
    "processes": (["ipc", "zmq"], 500_000, 25_000),
    "inproc": (["inproc"], 3_000_000, 80_000),
}
SHORT_RUN = 2000
PYTHON_CARRIERS = {
    "FUSS": ["on_fuss.py"],
    "HELICS, `ipc`": ["on_helics.py", "ipc"],
    "HELICS, `zmq`": ["on_helics.py", "zmq"],
    "mosaik": ["on_mosaik.py"],
}
# By timing: what is counted, and how many of those each carrier does in a few seconds.
PYTHON_TIMINGS = {
    "lockstep": ("Steps", [30_000, 5000, 3000, 1000]),
    "irregular": ("Events", [40_000, 10_000, 5000, 5000]),
}


def measure(setting: Setting) -> Iterator[str]:
    yield heading("Steps per second", "FUSS", "HELICS", "Ratio")
    for layout, (_, our_work, their_work) in LAYOUTS.items():
        for members in (5, 32):
            yield beside_helics(
                setting, layout, members, our_work // members, their_work // members
            )
    for members in (5, 32):
        yield beside_helics(setting, "inproc", members, SHORT_RUN, SHORT_RUN)


def beside_helics(setting: Setting, layout: str, members: int, steps: int, their_steps: int) -> str:
    ours: list[float] = []
    theirs: dict[str, list[float]] = {core: [] for core in LAYOUTS[layout][0]}
    for _ in range(setting.rounds):
        ours.append(rate(setting.ring, layout, members, steps, BYTES))
        for core, rates in theirs.items():
            if peer := setting.helics_ring:
                rates.append(rate(peer, core, members, their_steps, BYTES))
    fastest = max(theirs, key=lambda core: statistics.median(theirs[core] or [0]))
    length = f", {steps:,} steps" if steps == SHORT_RUN else ""
    work = f"{members} members, {layout}{length}, beside `{fastest}`"
    return comparison(work, ours, theirs[fastest])


def measure_python(setting: Setting) -> Iterator[str]:
    if not setting.python:
        yield "The ring in Python was not run, for want of --python."
        return
    for timing, (unit, counts) in PYTHON_TIMINGS.items():
        yield heading(
            f"{unit} per second of five Python processes, beside", "FUSS", "Peer", "Ratio"
        )
        rates: dict[str, list[float]] = {name: [] for name in PYTHON_CARRIERS}
        for _ in range(setting.rounds):
            for (name, (script, *core)), count in zip(PYTHON_CARRIERS.items(), counts, strict=True):
                path = ROOT / "benches/python-ring" / script
                rates[name].append(rate(setting.python, path, *core, timing, count))
        ours = rates.pop("FUSS")
        yield from (comparison(name, ours, theirs) for name, theirs in rates.items())
        yield ""
