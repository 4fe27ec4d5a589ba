"""The work of each instance and of those around them, whatever carries it."""

import resource
import time
from collections.abc import Iterable

WARM_UP = 3


def outside(second: float) -> float:
    return 5 + second % 7


class Room:
    def __init__(self) -> None:
        self.temperature = 20.0

    def heat(self, outside: float) -> float:
        """Returns the power that it draws."""
        power = 2.0 if self.temperature < 20 else 0.0
        self.temperature += 0.1 * power - 0.01 * (self.temperature - outside)
        return power


class Meter:
    """Adds up all rooms at each step, and prints the rate after the last."""

    def __init__(self, rooms: int, steps: int) -> None:
        self.rooms, self.steps, self.calls, self.started = rooms, steps, 0, 0.0
        self.sample = Room()

    def read(self, powers: Iterable[float]) -> None:
        if sum(powers) != self.rooms * self.sample.heat(outside(self.calls)):
            raise RuntimeError(f"the meter read a wrong sum at step {self.calls}")
        if self.calls == WARM_UP:
            self.started = time.perf_counter()
        elif self.calls == WARM_UP + self.steps:
            print(f"{self.steps / (time.perf_counter() - self.started):.3f} steps/s", flush=True)
        self.calls += 1


def print_memory(who: int) -> None:
    print(f"{resource.getrusage(who).ru_maxrss} KiB in the largest process")
