"""The same study as one script, with SciPy's root finder in place of the loop. It checks the example.

`python3 reference.py` prints each instant's time and highest voltage.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fuss_sim import Random
from numpy.typing import NDArray
from scipy.optimize import root
from street import Street

Doubles = NDArray[np.float64]
MINUTE = 60_000


def column(file: str, place: int, separator: str = ",") -> Doubles:
    lines = Path(__file__).with_name(file).read_text().splitlines()[1:]
    return np.array([float(line.split(separator)[place].replace(",", ".")) for line in lines])


def simulate(seed: int, seconds: int) -> Iterator[tuple[float, Doubles]]:
    """Yields the voltages whenever something has happened. Its own times are milliseconds."""
    people, panels = column("houses.csv", 1), column("houses.csv", 2)
    suns, loads = column("weather.csv", 1) / 1000, column("load.csv", 1, ";") / 1000
    street, voltages, cars = Street(len(people)), np.ones(len(people)), np.zeros(len(people))
    sun = setpoint = sent = 0.0
    due = {"car": 0, "data": 0, "operator": 0, "setpoint": 250}

    def settle(now: int) -> Doubles:
        power = people * loads[now // (15 * MINUTE)] + cars - panels * sun

        def error(guess: Doubles) -> Doubles:
            reactive = -panels / 2 * np.clip((1 + setpoint - guess) / 0.02, -1, 1)
            return np.array(street.voltages(power / 1000, reactive / 1000) - guess)

        options = {"fatol": 1e-10, "ftol": 0}
        return np.array(root(error, voltages, method="df-sane", options=options).x)

    while (now := min(due.values())) < seconds * 1000:
        if due["setpoint"] == now:
            setpoint, due["setpoint"] = sent, now + 10 * MINUTE
        if due["data"] == now:
            sun = float(np.interp(now / (30 * MINUTE), range(len(suns)), suns))
            due["data"] += 5 * MINUTE
        if due["operator"] == now:
            voltages = settle(now)
            sent, due["operator"] = (1 - voltages.mean()) / 4, now + 10 * MINUTE
        if due["car"] == now:
            dice, charging = Random(seed, "cars", 0, now * 10**6), np.flatnonzero(cars)
            if (place := dice.below(12)) < len(charging):
                cars[charging[place]] = 0
            else:
                cars[dice.below(len(cars))] = 11
            due["car"] += 1 + dice.below(600_000)
        voltages = settle(now)
        yield now / 1000, voltages


if __name__ == "__main__":
    for time, voltages in simulate(seed=1, seconds=7200):
        print(time, voltages.max())
