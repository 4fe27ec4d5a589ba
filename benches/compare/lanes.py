"""Shared memory beside what the machine allows, and beside gRPC when cores are short."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from figures import comparison, heading
from setting import ONE_CORE, ROOT, Setting, Word, rate

# Members, steps and bytes.
RINGS = {
    "5 members, 1 KiB": (5, 100_000, 1024),
    "32 members, 1 KiB": (32, 15_000, 1024),
    "2 members, 16 MiB": (2, 300, 1 << 24),
}
CARS = 1_000_000
MILLION = """
[modules]
first = {{ kind = "cars", parameters = {{ part = 0, count = {half} }} }}
second = {{ kind = "cars", parameters = {{ part = 1, count = {half} }} }}
census.command = "env -C '{folder}' '{python}' -c 'import census; census.Census.main()'"
"""


def in_turn(
    setting: Setting, work: str, ours: Callable[[], float], theirs: Callable[[], float]
) -> str:
    return comparison(work, *zip(*[(ours(), theirs()) for _ in range(setting.rounds)], strict=True))


def measure_limits(setting: Setting) -> Iterator[str]:
    yield heading("Steps per second", "FUSS as processes", "With no framework", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        bare, source = Path(folder, "futex_ring"), ROOT / "benches/yardsticks/futex_ring.c"
        subprocess.run(["cc", "-O2", "-o", bare, source], check=True)
        for name, size in RINGS.items():
            ours = partial(rate, setting.ring, "processes", *size)
            yield in_turn(setting, f"Ring of {name}", ours, partial(rate, bare, *size))
    if not setting.python:
        yield "The million cars were not run, for want of --python."
        return
    split = MILLION.format(half=CARS // 2, folder=ROOT / "examples/million", python=setting.python)
    plain = f"[modules.plain-cars.parameters]\ncount = {CARS}"
    ours = partial(setting.workload, split, 2000, "processes")
    yield in_turn(
        setting, "A million cars", ours, partial(setting.workload, plain, 2000, "one process")
    )


@contextmanager
def busy_cores() -> Iterator[None]:
    hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(2)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def measure_crowding(setting: Setting) -> Iterator[str]:
    def ring(transport: str, *wrapper: Word) -> float:
        command = [*wrapper, "env", f"FUSS_TRANSPORT={transport}", setting.ring]
        return rate(*command, "processes", 5, 10_000, 1024)

    def two_at_once(transport: str) -> float:
        with ThreadPoolExecutor() as threads:
            return min(threads.map(ring, [transport] * 2))

    def beside_hogs(transport: str) -> float:
        with busy_cores():
            return ring(transport)

    cases: dict[str, Callable[[str], float]] = {
        "Alone": ring,
        "The slower of two runs at once": two_at_once,
        "On one core": lambda transport: ring(transport, *ONE_CORE),
        "Beside two programs that never wait": beside_hogs,
    }
    yield heading("Steps per second of a ring of 5", "Shared memory", "gRPC", "Ratio")
    for name, case in cases.items():
        yield in_turn(setting, name, partial(case, "auto"), partial(case, "grpc"))
