"""The same street as one script, with SciPy's root finder in place of the loop.

`python3 reference.py` prints each instant's time and highest voltage.
"""

from collections.abc import Iterator

import models
import numpy as np
from fuss_sim import Random
from scipy.optimize import root
from street import Street


def simulate(seed: int, seconds: int) -> Iterator[tuple[float, models.Doubles]]:
    """Yields the voltages whenever something has happened. Its own times are milliseconds."""
    street, voltages, charging = Street(), np.ones(models.HOUSES), set[int]()
    sun = setpoint = sent = 0.0
    due = {"car": 0, "sun": 0, "operator": 0, "setpoint": 250}

    def error(guess: models.Doubles) -> models.Doubles:
        return street.voltages(sun, sorted(charging), models.volt_var(guess, setpoint)) - guess

    while (now := min(due.values())) < seconds * 1000:
        if due["setpoint"] == now:
            setpoint, due["setpoint"] = sent, now + 600_000
        if due["car"] == now:
            house, wait = models.move_a_car(Random(seed, "cars", 0, now * 10**6), sorted(charging))
            charging ^= {house}
            due["car"] += wait
        if due["sun"] == now:
            sun, due["sun"] = models.sunshine(now / 1000), now + 900_000
        voltages = root(error, voltages, method="df-sane", options={"fatol": 1e-10, "ftol": 0}).x
        yield now / 1000, voltages
        if due["operator"] == now:
            sent, due["operator"] = models.offset_for(voltages), now + 600_000


if __name__ == "__main__":
    for time, voltages in simulate(seed=1, seconds=7200):
        print(time, voltages.max())
