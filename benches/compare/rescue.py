"""Whole rescue runs with the built-in agents, in one process."""

import os
import subprocess
import time
from collections.abc import Iterator

from figures import heading, row, spread
from setting import Setting


def run(setting: Setting, city: str, seed: int) -> tuple[float, float]:
    """Seconds, and the most megabytes that were resident."""
    command = [str(setting.fuss), "rescue", "run", city, "--single-process", f"--seed={seed}"]
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.monotonic() - began, usage.ru_maxrss * 1024 / 1e6


def measure(setting: Setting) -> Iterator[str]:
    cities = {f"Generated, {count:,} buildings": f"--buildings={count}" for count in (600, 6000)}
    if setting.rescue_map:
        cities[setting.rescue_map.name] = str(setting.rescue_map)
    rounds = [
        [run(setting, city, seed) for city in cities.values()] for seed in range(setting.rounds)
    ]
    yield heading("300 steps", "Seconds", "Peak memory, MB", "Time, beside the first")
    for index, name in enumerate(cities):
        seconds, megabytes = zip(*(runs[index] for runs in rounds), strict=True)
        ratios = (runs[index][0] / runs[0][0] for runs in rounds)
        yield row(name, spread(seconds), spread(megabytes), spread(ratios))
