"""Steps per second of a ring of five Python processes on FUSS, HELICS and mosaik.

Run it with a Python that has a release build of `fuss-sim`, and `helics` and `mosaik`.
"""

import re
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 7
RINGS = {
    "FUSS": ["on_fuss.py", "10000"],
    "HELICS, ipc": ["on_helics.py", "ipc", "5000"],
    "HELICS, zmq": ["on_helics.py", "zmq", "3000"],
    "mosaik": ["on_mosaik.py", "1000"],
}


def rate(script: str, *arguments: str) -> float:
    command = [sys.executable, str(Path(__file__).with_name(script)), *arguments]
    printed = subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        check=True,
    ).stdout
    found = re.search(r"(\d+) steps/s", printed)
    return float(found[1]) if found else sys.exit(f"{script} gave no rate:\n{printed}")


def spread(figures: list[float], digits: int) -> str:
    middle, least, most = (f"{pick(figures):,.{digits}f}" for pick in (statistics.median, min, max))
    return f"{middle} ({least} to {most})"


def main() -> None:
    rounds = [{name: rate(*ring) for name, ring in RINGS.items()} for _ in range(ROUNDS)]
    print("| Ring on | Steps per second | FUSS is faster by |\n| --- | --- | --- |")
    for name in RINGS:
        rates = [one[name] for one in rounds]
        ratios = [one["FUSS"] / one[name] for one in rounds]
        print(f"| {name} | {spread(rates, 0)} | {spread(ratios, 2)} |")


if __name__ == "__main__":
    main()
