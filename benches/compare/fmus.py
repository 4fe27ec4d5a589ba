"""Ten small FMUs in a ring, beside libcosimpy and a loop over FMPy."""

import math
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from figures import comparison, heading
from setting import ROOT, Setting, output, rate

MEMBERS = 10
PEER = ROOT / "benches/fmus/ring.py"


def scenario(is_isolated: bool) -> str:
    keys = f"fmu = 'lag.fmu', step = '1ms', outputs = [], isolate = {str(is_isolated).lower()}"
    return "\n".join(
        f"modules.m{it} = {{ {keys}, parameters.x = {it}, blocks.u = 'm{(it - 1) % MEMBERS}.y' }}"
        for it in range(MEMBERS)
    )


def on_fuss(setting: Setting, file: Path, steps: int) -> float:
    """Its start counts too, unlike a peer's."""
    started = time.perf_counter()
    output(setting.fuss, "run", file, f"--until={steps}ms")
    return steps / (time.perf_counter() - started)


def measure(setting: Setting) -> Iterator[str]:
    if not (python := setting.python):
        yield "The FMUs were not run, for want of --python."
        return
    with tempfile.TemporaryDirectory() as folder:
        fmu, together, apart, log = (
            Path(folder, name) for name in ("lag.fmu", "together.toml", "apart.toml", "y.csv")
        )
        output(sys.executable, ROOT / "tests/fmi/samples.py", fmu)
        together.write_text(scenario(False))
        apart.write_text(scenario(True))
        output(setting.fuss, "run", together, "--until=1s", f"--log=m0.y={log}")
        last = float(log.read_text().split(",")[-1])
        peers: dict[str, list[float]] = {"libcosimpy": [], "fmpy": []}
        for peer in peers:
            found = float(output(python, PEER, peer, fmu, 1000).split("and last ")[1].split()[0])
            if not math.isclose(found, last, rel_tol=1e-9):
                raise RuntimeError(f"{peer} ends with {found}, and FUSS with {last}")
        ours: dict[str, list[float]] = {"One process": [], "A process each": []}
        for _ in range(setting.rounds):
            ours["One process"].append(on_fuss(setting, together, 300_000))
            ours["A process each"].append(on_fuss(setting, apart, 10_000))
            for peer, rates in peers.items():
                rates.append(rate(python, PEER, peer, fmu, 30_000))
    yield heading("Steps per second of ten FMUs", "FUSS", "Peer", "Ratio")
    for layout, found_rates in ours.items():
        yield from (comparison(f"{layout}, beside {it}", found_rates, peers[it]) for it in peers)
