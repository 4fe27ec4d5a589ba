"""Many instances of a Python class beside mosaik's entities, and playing a long data file."""

import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from figures import comparison, heading, row, spread
from setting import ROOT, Setting, output, peak_megabytes

FOLDER = ROOT / "benches/python-instances"
ROWS = 10_000_000


def rooms(python: Path, script: str, count: int, work: int, *more: int) -> tuple[float, float]:
    """Steps per second, and the MB of the largest process."""
    printed = output(python, FOLDER / script, count, max(work // count, 5), *more)
    rate, kib = (re.findall(rf"([\d.]+) {unit}", printed)[0] for unit in ("steps/s", "KiB"))
    return float(rate), int(kib) * 1024 / 1e6


def measure_instances(setting: Setting) -> Iterator[str]:
    if not (python := setting.python):
        yield "The instances were not run, for want of --python."
        return
    ours: dict[int, list[tuple[float, float]]] = {1000: [], 10_000: [], 100_000: []}
    # By processes, and whether the meter only observes.
    layouts = {
        "One process": (1, False),
        "Two processes": (2, False),
        "One process, and the meter observes": (1, True),
        "Two processes, and the meter observes": (2, True),
    }
    rates: dict[str, list[float]] = {name: [] for name in layouts}
    theirs = []
    for _ in range(setting.rounds):
        for count, figures in ours.items():
            figures.append(rooms(python, "on_fuss.py", count, 1_000_000, 1, 0))
        for name, layout in layouts.items():
            rates[name].append(rooms(python, "on_fuss.py", 10_000, 1_500_000, *map(int, layout))[0])
        theirs.append(rooms(python, "on_mosaik.py", 10_000, 300_000)[0])
    yield heading("Steps per second of 10,000 rooms", "FUSS", "mosaik", "Ratio")
    yield from (comparison(name, found, theirs) for name, found in rates.items())
    yield ""
    yield heading("Rooms", "Microseconds for each in a step", "MB of the largest process")
    for count, figures in ours.items():
        costs = (1e6 / count / rate for rate, _ in figures)
        yield row(f"{count:,}", spread(costs), spread(memory for _, memory in figures))


def measure_data(setting: Setting) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        scenario, data = Path(folder, "scenario.toml"), Path(folder, "long.csv")
        scenario.write_text("start = 1970-01-01T00:00:00Z\nmodules.long.data = 'long.csv'")
        with data.open("w") as file:
            file.write("time;power;voltage\n")
            for second in range(ROWS):
                date = time.strftime("%d.%m.%Y %H:%M:%S", time.gmtime(second))
                file.write(f"{date};{second % 977},5;230,{second % 89}\n")
        started = time.perf_counter()
        megabytes, printed = peak_megabytes(setting.fuss, "run", scenario, "--single-process")
        seconds = time.perf_counter() - started
        if f"{ROWS} steps" not in printed:
            raise RuntimeError(f"not all rows were played:\n{printed}")
        yield heading("Rows", "MB of the file", "Seconds", "MB of memory")
        figures = (data.stat().st_size / 1e6, seconds, megabytes)
        yield row(f"{ROWS:,}", *(f"{figure:.0f}" for figure in figures))
