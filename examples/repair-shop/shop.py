"""A SimPy model as a module, which wakes at SimPy's next event and at no other time."""

import math
import random
from collections.abc import Generator

import simpy
from fuss_sim import Channel, Cycle, Declaration, Module, Phase, Value

# The model, which knows nothing of FUSS.


class Shop:
    """Machines that break down at random, and wait for a mechanic. Times are seconds."""

    def __init__(self, seed: int, machines: int, mechanics: int) -> None:
        self.env = simpy.Environment()
        self.dice = random.Random(seed)
        self.mechanics = simpy.Resource(self.env, mechanics)
        self.running = machines
        self.trace: list[tuple[float, str]] = []
        for number in range(machines):
            self.env.process(self.machine(f"machine {number}"))

    def machine(self, name: str) -> Generator[simpy.Event, object, None]:
        while True:
            yield self.env.timeout(self.dice.uniform(600, 7200))
            self.running -= 1
            self.trace.append((self.env.now, f"{name} breaks"))
            with self.mechanics.request() as turn:
                yield turn
                self.trace.append((self.env.now, f"{name} is being repaired"))
                yield self.env.timeout(self.dice.uniform(300, 1500))
            self.running += 1
            self.trace.append((self.env.now, f"{name} runs"))


# What joins it to the run.

RUNNING = Value("running", int)
TRACE = Channel("trace", str)


class ShopModule(Module):
    def __init__(self, machines: int, mechanics: int) -> None:
        self.machines, self.mechanics = machines, mechanics
        self.reached = -math.inf

    def declare(self, me: Declaration) -> None:
        self.shop = Shop(me.seed, self.machines, self.mechanics)
        me.join_phase(Phase.event("shop")).writes(RUNNING, TRACE)

    def cycle(self, cycle: Cycle) -> None:
        # Not to `cycle.time`, which is rounded to nanoseconds and may fall just short.
        for _, line in self.advance(to=self.shop.env.peek()):
            cycle.upload(TRACE, line)
        cycle.upload(RUNNING, self.shop.running)
        cycle.wake_at(self.shop.env.peek())

    def advance(self, to: float) -> list[tuple[float, str]]:
        """Returns what has happened on the way."""
        while self.shop.env.peek() <= to:
            self.shop.env.step()
        self.reached, trace, self.shop.trace = to, self.shop.trace, []
        return trace

    # Generators cannot be pickled. But a new shop, run to the same time, is in the same state.

    def save(self) -> bytes:
        return self.reached.hex().encode()

    def load(self, state: bytes) -> None:
        self.advance(to=float.fromhex(state.decode()))


if __name__ == "__main__":
    ShopModule.main()
