"""The work that every member does, whatever carries it."""

import bisect
import itertools
import random
import time

MEMBERS = 5
BYTES = 1024
WARM_UP = 50


def times(timing: str, index: int, steps: int) -> list[int]:
    """A member's, in seconds. In `lockstep` they are every second. If they are `irregular`, no two
    members act together after time zero, and `steps` is for all members."""
    if timing == "lockstep":
        return list(range(WARM_UP + steps + 2))
    dice = random.Random(index)
    waits = (MEMBERS * dice.randint(1, 20) for _ in range(2 * (WARM_UP + steps // MEMBERS)))
    return [0, *itertools.accumulate(waits, initial=MEMBERS + index)]


def timed_calls(timing: str, steps: int) -> int:
    return steps if timing == "lockstep" else steps // MEMBERS


def until(timing: str, steps: int) -> int:
    return times(timing, 0, steps)[WARM_UP + timed_calls(timing, steps)] + 1


class Member:
    """At each of its times it publishes a payload, and reads its neighbour's latest."""

    def __init__(self, timing: str, index: int, steps: int) -> None:
        self.index = index
        self.neighbour = (index + 1) % MEMBERS
        self.times, self.its_times = (times(timing, it, steps) for it in (index, self.neighbour))
        self.steps = steps
        self.last_call = WARM_UP + timed_calls(timing, steps)
        self.calls = 0
        self.started = 0.0

    @property
    def next_time(self) -> int:
        return self.times[self.calls]

    def next_payload(self, received: bytes) -> bytes:
        """The first member prints the rate after its last call."""
        if int.from_bytes(received[:8]) != bisect.bisect_left(self.its_times, self.next_time):
            raise RuntimeError(f"member {self.index} read a wrong payload at {self.next_time} s")
        if self.calls == WARM_UP:
            self.started = time.perf_counter()
        elif self.calls == self.last_call and self.index == 0:
            print(f"{self.steps / (time.perf_counter() - self.started):.0f} steps/s", flush=True)
        self.calls += 1
        return self.calls.to_bytes(8).ljust(BYTES, b"\0")
