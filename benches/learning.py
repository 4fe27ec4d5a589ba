"""Steps per second of the learning environment, beside rcssserver's cycles and another release's steps.

    python benches/learning.py RCSSSERVER [--beside PYTHON]

It needs a release build of the Python package. PYTHON is that of an environment with the other release.
"""

import argparse
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np
from compare.figures import heading, row, spread
from compare.setting import cycle_rates
from fuss_sim.soccer import Worlds, tasks

ROUNDS = 5
# Their worlds and steps. The built-in team has little to do until it has the ball, which takes a while.
CASES = {"Noisy": (256, 100), "True": (256, 1000), "True, against the built-in team": (64, 600)}


def work(case: str, threads: int) -> None:
    """Says that it is ready, waits for a line, and prints its steps of single worlds in a second."""
    count, steps = CASES[case]
    task = tasks.match(right_by="builtin" if "built-in" in case else "agent")
    worlds = Worlds(
        task, count, observations="noisy" if case == "Noisy" else "true", threads=threads
    )
    random, shape = np.random.default_rng(1), (97, count, len(worlds.agents))
    kinds, arguments = (
        random.integers(len(worlds.kinds), size=shape),
        random.uniform(-1, 1, (*shape, 2)),
    )
    worlds.reset(seed=1)
    input("\n")
    start = time.perf_counter()
    for step in range(steps):
        worlds.step((kinds[step % len(kinds)], arguments[step % len(kinds)]))
    print(steps * count / (time.perf_counter() - start))


def rate(python: str, case: str, *, threads: int = 1, processes: int = 1) -> float:
    command, pipe = [python, __file__, "--work", case, str(threads)], subprocess.PIPE
    workers = [
        subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) for _ in range(processes)
    ]
    for output in filter(None, (it.stdout for it in workers)):
        output.readline()
    for signal in filter(None, (it.stdin for it in workers)):
        signal.write(b"\n")
    return sum(float(worker.communicate()[0]) for worker in workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rcssserver", help="the path of rcssserver 19")
    parser.add_argument("--beside", metavar="PYTHON")
    arguments, rates = parser.parse_args(), defaultdict[tuple[str, str], list[float]](list)
    peer = list[float]()
    for _ in range(ROUNDS):
        peer.extend(cycle_rates(arguments.rcssserver))
        for case in CASES:
            rates[case, "one"].append(rate(sys.executable, case))
            rates[case, "other"] += [rate(arguments.beside, case)] if arguments.beside else []
            rates[case, "threads"].append(rate(sys.executable, case, threads=2))
            rates[case, "processes"].append(rate(sys.executable, case, processes=2))
    print(f"rcssserver: {spread(peer)} cycles per second")
    print(
        heading(
            "",
            "One thread",
            "Times rcssserver",
            "Times the other",
            "Two threads",
            "Share of two processes",
        )
    )
    for case in CASES:
        one, other, threads, processes = (
            rates[case, it] for it in ("one", "other", "threads", "processes")
        )
        pairs = [(one, peer), (one, other), (threads, processes)]
        ratios = [spread(list(np.divide(ours, theirs))) if theirs else "" for ours, theirs in pairs]
        print(row(case, spread(one), *ratios[:2], spread(threads), ratios[2]))


if sys.argv[1:2] == ["--work"]:
    work(sys.argv[2], int(sys.argv[3]))
else:
    main()
