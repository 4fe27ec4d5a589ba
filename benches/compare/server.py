"""A soccer server that runs in a folder of its own, and what its processes use."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from setting import Word

PORT = 6000


@contextmanager
def running(command: Sequence[Word], port: int = PORT, **options: str) -> Iterator[int]:
    """Gives its process id. It kicks off by itself, and writes its logs."""
    ports = {"port": port, "coach_port": port + 1, "olcoach_port": port + 2}
    chosen = {"auto_mode": "true", "kick_off_wait": 5, **ports, **options}
    words = [*map(str, command), *(f"server::{name}={value}" for name, value in chosen.items())]
    with tempfile.TemporaryDirectory() as home:
        process = subprocess.Popen(
            words,
            cwd=home,
            env={"PATH": os.environ["PATH"], "HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield process.pid
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()


def family(pid: int) -> Iterator[Path]:
    """The folders in /proc of a process and all that descend from it."""
    folder = Path("/proc", str(pid))
    yield folder
    for children in folder.glob("task/*/children"):
        for child in children.read_text().split():
            yield from family(int(child))


def megabytes(pid: int) -> float:
    """Proportional set size, in which a shared page is divided among those who map it."""
    texts = "".join((folder / "smaps_rollup").read_text() for folder in family(pid))
    return sum(map(int, re.findall(r"^Pss: +(\d+) kB", texts, re.MULTILINE))) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    threads = (file for folder in family(pid) for file in folder.glob("task/*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9
