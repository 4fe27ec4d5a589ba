#!/usr/bin/env python3
"""Compare soccer servers' cycles per second under 22 UDP clients that think for no time."""

import argparse
import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# Every server's default, and free in a private network.
PORT = 6000
ISOLATED = "YARDSTICK_ISOLATED"


def isolate() -> None:
    """Start again in namespaces, so that no port is shared and no process is left behind."""
    if ISOLATED not in os.environ:
        unshare = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
        os.execvpe("unshare", [*unshare, sys.executable, *sys.argv], {**os.environ, ISOLATED: "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def anchored(word: str) -> str:
    """Keep a relative path valid although the server runs in another folder."""
    return os.path.abspath(word) if "/" in word and os.path.exists(word) else word


def cycles_per_second(lockstep: Path, server: str, cycles: int, logs: bool) -> float:
    """Start the server in a fresh folder, drive it, and end its process group."""
    logging = str(logs).lower()
    options = ["synch_mode=true", "auto_mode=true", "kick_off_wait=5"]
    options += [f"game_logging={logging}", f"text_logging={logging}"]
    with tempfile.TemporaryDirectory() as home:
        process = subprocess.Popen(
            [*map(anchored, shlex.split(server)), *(f"server::{option}" for option in options)],
            cwd=home,
            env={"PATH": os.environ["PATH"], "HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        try:
            clients = subprocess.run(
                [lockstep, str(PORT), str(cycles)], capture_output=True, text=True, check=False
            )
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    if clients.returncode:
        sys.exit(f"{server}: {clients.stderr.strip()}")
    return float(clients.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", nargs="+", metavar="COMMAND", help="the first is the baseline")
    parser.add_argument("--rounds", type=int, default=5, help="5 by default")
    parser.add_argument("--cycles", type=int, default=2500, help="in a round, 2500 by default")
    parser.add_argument("--logs", action="store_true", help="write the game and text logs")
    arguments = parser.parse_args()
    isolate()

    rates_by_server: list[list[float]] = [[] for _ in arguments.servers]
    with tempfile.TemporaryDirectory() as scratch:
        lockstep, source = Path(scratch, "lockstep"), Path(__file__).with_name("lockstep.c")
        subprocess.run(["cc", "-O2", "-o", lockstep, source], check=True)
        # The servers take turns, so that a slow minute hits them all.
        for _ in range(arguments.rounds):
            for server, rates in zip(arguments.servers, rates_by_server, strict=True):
                rates.append(cycles_per_second(lockstep, server, arguments.cycles, arguments.logs))
    baseline = rates_by_server[0]
    for server, rates in zip(arguments.servers, rates_by_server, strict=True):
        ratio = statistics.median(rate / base for rate, base in zip(rates, baseline, strict=True))
        spread = f"{min(rates):.0f} to {max(rates):.0f}"
        print(f"{ratio:.2f}x  {statistics.median(rates):.0f} cycles/s ({spread})  {server}")


if __name__ == "__main__":
    main()
