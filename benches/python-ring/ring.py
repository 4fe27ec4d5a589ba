"""The work that every member does, whatever carries it."""

import time

MEMBERS = 5
BYTES = 1024
WARM_UP = 50


class Member:
    """Publishes a payload in each step, and reads its neighbour's."""

    def __init__(self, index: int, steps: int) -> None:
        self.index = index
        self.neighbour = (index + 1) % MEMBERS
        self.steps = steps
        self.step = 0
        self.started = 0.0

    def next_payload(self, received: bytes) -> bytes:
        """The first member prints the rate after the last step."""
        if self.step > 0 and int.from_bytes(received[:8]) != self.step:
            raise RuntimeError(
                f"member {self.index} read another step's payload in step {self.step}"
            )
        if self.step == WARM_UP:
            self.started = time.perf_counter()
        elif self.step == WARM_UP + self.steps and self.index == 0:
            print(f"{self.steps / (time.perf_counter() - self.started):.0f} steps/s", flush=True)
        self.step += 1
        return self.step.to_bytes(8).ljust(BYTES, b"\0")
