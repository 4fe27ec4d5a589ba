"""What a sweep's run costs beyond its model, how two workers scale, and the memory of a long sweep."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from figures import heading, row, spread
from setting import ROOT, Setting, Word, peak_megabytes

# One step each, so that nearly all of a run's time is the sweep's own.
RUST = """
steps = 1
modules.exchange.parameters.closes = "1m"
modules.trader.parameters = { id = 1, role = "buyer", every = "1s" }
"""
VARY = "trader.id=1,2"
PYTHON = f"[modules.f]\npython = '{ROOT}/examples/sensitivity/ishigami.py:Ishigami'\n"


def seconds(commands: list[list[Word]]) -> float:
    """Until all have ended, if they start together."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        lines = [
            [*map(str, it), f"--run-dir={folder}/{index}"] for index, it in enumerate(commands)
        ]
        quiet = subprocess.DEVNULL
        sweeps = [subprocess.Popen(line, stdout=quiet, stderr=quiet) for line in lines]
        if {sweep.wait() for sweep in sweeps} != {0}:
            raise RuntimeError(f"a sweep has failed: {lines[0]}")
        return time.perf_counter() - started


def measure(setting: Setting) -> Iterator[str]:
    cases: list[tuple[str, Path, str, str, int]] = [
        ("Two Rust modules", setting.fuss, RUST, VARY, 4000)
    ]
    if setting.python:
        fuss, second = (
            setting.python.with_name("fuss"),
            PYTHON.replace(".f]", ".g]") + "blocks.y = 'z'",
        )
        cases += [
            ("Two Rust modules, from the Python package", fuss, RUST, VARY, 2000),
            ("One Python module", fuss, PYTHON, "f.x1=1,2", 400),
            ("Two Python modules", fuss, PYTHON + second, "f.x1=1,2", 300),
        ]
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "scenario.toml")

        def sweep(fuss: Path, vary: str, runs: int, jobs: int) -> list[Word]:
            return [
                fuss,
                "sweep",
                scenario,
                f"--vary={vary}",
                f"--seeds={runs // 2}",
                f"--jobs={jobs}",
            ]

        yield heading("Scenario", "Milliseconds for a run", "Two workers, as a share of two sweeps")
        for name, fuss, text, vary, runs in cases:
            scenario.write_text(text)
            one, costs, shares = sweep(fuss, vary, runs, 1), [], []
            for _ in range(setting.rounds):
                costs.append(1000 * seconds([one]) / runs)
                shares.append(seconds([one, one]) / seconds([sweep(fuss, vary, 2 * runs, 2)]))
            yield row(name, spread(costs), spread(shares))
        yield ""
        yield heading("Runs", "MB of the largest process", "Files in the folder")
        scenario.write_text(RUST)
        for runs in (1000, 100_000):
            kept = Path(folder, str(runs))
            megabytes, _ = peak_megabytes(*sweep(setting.fuss, VARY, runs, 2), f"--run-dir={kept}")
            yield row(f"{runs:,}", f"{megabytes:.1f}", len(list(kept.rglob("*"))))
