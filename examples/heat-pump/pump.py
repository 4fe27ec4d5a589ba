"""An air-source heat pump, in steps of ten seconds. It keeps its own state, and can save it."""

import pickle
from dataclasses import dataclass

from fuss_sim import Cycle, Declaration, Module, Phase, Value

# The model, which knows nothing of FUSS.

STEP = 10.0  # s
SPIN_UP = 120.0  # s, the compressor's time constant
ICES_UP_IN = 3600.0  # s at full speed
THAWS_IN = 300.0  # s
THAWING_DRAWS = 1500.0  # W, from the house


@dataclass
class HeatPump:
    capacity: float  # W
    speed: float = 0.0  # 0 to 1
    frost: float = 0.0  # on the outdoor coil, 0 to 1
    thawing: bool = False

    def advance(self, demand: float) -> float:
        """Returns the heat that goes into the house, in W."""
        if self.thawing:
            self.speed = 0.0
            self.frost -= STEP / THAWS_IN
            self.thawing = self.frost > 0
            return -THAWING_DRAWS
        self.speed += (demand - self.speed) * STEP / SPIN_UP
        self.frost += self.speed * STEP / ICES_UP_IN
        self.thawing = self.frost >= 1
        return self.capacity * self.speed * (1 - 0.2 * self.frost)


# What joins it to the run.

DEMAND = Value("demand", float)
HEAT = Value("heat", float)


class Pump(Module):
    def __init__(self, capacity: float) -> None:
        self.model = HeatPump(capacity)

    def declare(self, me: Declaration) -> None:
        me.join_phase(Phase.timer("pump", STEP, priority=0)).reads(DEMAND).writes(HEAT)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(HEAT, self.model.advance(cycle.download(DEMAND)))

    def save(self) -> bytes:
        return pickle.dumps(self.model)

    def load(self, state: bytes) -> None:
        self.model = pickle.loads(state)


if __name__ == "__main__":
    Pump.main()
