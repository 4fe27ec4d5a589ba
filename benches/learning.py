"""Steps per second of the learning environment, beside rcssserver's cycles.

    python benches/learning.py RCSSSERVER

It needs a release build of the Python package, and the yardstick `cycles`.
"""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from fuss_sim.soccer import Worlds, tasks

CYCLES = Path(__file__).resolve().parents[2] / "shared/yardsticks/cycles"
WORLDS, ROUNDS, SECONDS = 256, 5, 1.5


def steps_per_second(worlds: Worlds) -> float:
    """Of single worlds, with fresh random actions in every step."""
    random, shape = np.random.default_rng(1), (worlds.worlds, len(worlds.agents))
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        kinds = random.integers(len(worlds.kinds), size=shape)
        worlds.step((kinds, random.uniform(-1, 1, (*shape, 2))))
        steps += worlds.worlds
    return steps / elapsed


def cycles_per_second(server: str) -> float:
    printed = subprocess.run(
        [CYCLES, "--rounds=1", server], capture_output=True, text=True, check=True
    )
    return float(re.findall(r"(\d+) cycles/s", printed.stdout + printed.stderr)[0])


def spread(figures: list[float], digits: int) -> str:
    median, least, most = (f"{it(figures):,.{digits}f}" for it in (statistics.median, min, max))
    return f"{median} ({least} to {most})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rcssserver", help="the path of rcssserver 19")
    server, rivals = parser.parse_args().rcssserver, tasks.match(right_by="builtin")
    cases = {}
    for threads in (1, 2):
        cases[f"True state | {threads}"] = Worlds("match", WORLDS, threads=threads)
        cases[f"Noisy | {threads}"] = Worlds("match", WORLDS, observations="noisy", threads=threads)
        cases[f"True state, built-in opponents | {threads}"] = Worlds(
            rivals, WORLDS, threads=threads
        )
    peer, rates = [], {name: list[float]() for name in cases}
    for _ in range(ROUNDS):
        peer.append(cycles_per_second(server))
        for name, worlds in cases.items():
            rates[name].append(steps_per_second(worlds))
    print(f"rcssserver: {spread(peer, 0)} cycles per second")
    for name, ours in sorted(rates.items()):
        ratios = [one / other for one, other in zip(ours, peer, strict=True)]
        print(f"| {name} | {spread(ours, 0)} | {spread(ratios, 1)} |")


main()
