"""The Ishigami function, whose sensitivity to each parameter is known exactly."""

from dataclasses import dataclass
from math import sin

from fuss_sim import Cycle, Declaration, Module, Phase, Value

Y = Value("y", float)


@dataclass
class Ishigami(Module):
    x1: float = 0.0
    x2: float = 0.0
    x3: float = 0.0

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("compute")).writes(Y)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(Y, sin(self.x1) * (1 + 0.1 * self.x3**4) + 7 * sin(self.x2) ** 2)
