"""Steps per second of the learning environment, beside rcssserver's cycles.

    python benches/learning.py RCSSSERVER

It needs a release build of the Python package.
"""

import argparse
import time

import numpy as np
from compare.figures import row, spread
from compare.setting import cycle_rates
from fuss_sim.soccer import Worlds, tasks

WORLDS, ROUNDS, SECONDS = 256, 5, 1.5


def steps_per_second(worlds: Worlds) -> float:
    """Of single worlds, with fresh random actions in every step."""
    random, shape = np.random.default_rng(1), (worlds.count, len(worlds.agents))
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        kinds = random.integers(len(worlds.kinds), size=shape)
        worlds.step((kinds, random.uniform(-1, 1, (*shape, 2))))
        steps += worlds.count
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rcssserver", help="the path of rcssserver 19")
    server, rivals = parser.parse_args().rcssserver, tasks.match(right_by="builtin")
    cases = {}
    for threads in (1, 2):
        cases["True", threads] = Worlds("match", WORLDS, threads=threads)
        cases["Noisy", threads] = Worlds("match", WORLDS, observations="noisy", threads=threads)
        cases["True, against the built-in team", threads] = Worlds(rivals, WORLDS, threads=threads)
    peer, rates = list[float](), {case: list[float]() for case in cases}
    for _ in range(ROUNDS):
        peer.extend(cycle_rates(server))
        for case, worlds in cases.items():
            rates[case].append(steps_per_second(worlds))
    print(f"rcssserver: {spread(peer)} cycles per second")
    for case, ours in sorted(rates.items()):
        ratios = [one / other for one, other in zip(ours, peer, strict=True)]
        print(row(*case, spread(ours), spread(ratios)))


main()
