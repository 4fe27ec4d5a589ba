"""An air-source heat pump, in steps of ten seconds, which stops now and then to thaw its coil."""

import pickle
from dataclasses import dataclass

from fuss_sim import Cycle, Declaration, Module, Phase, Value

# The model, which knows nothing of FUSS.

STEP = 10.0  # s
SPIN_UP = 120.0  # s, the compressor's time constant
ICES_UP_IN = 3600.0  # s at full speed
THAWS_IN = 275.0  # s
THAWING_DRAWS = 1500.0  # W, from the house


@dataclass
class HeatPump:
    capacity: float  # W
    speed: float = 0.0  # 0 to 1
    frost: float = 0.0  # on the outdoor coil, 0 to 1
    thawing: bool = False

    def advance(self, demand: float) -> float:
        """Returns the heat that goes into the house, in W. It is not called while thawing."""
        self.speed += (demand - self.speed) * STEP / SPIN_UP
        self.frost += self.speed * STEP / ICES_UP_IN
        self.thawing = self.frost >= 1
        return -THAWING_DRAWS if self.thawing else self.capacity * self.speed * (1 - self.frost / 5)

    def end_thawing(self) -> None:
        self.speed, self.frost, self.thawing = 0.0, 0.0, False


# What joins it to the run.

DEMAND = Value("demand", float)
HEAT = Value("heat", float)


class Pump(Module):
    def __init__(self, capacity: float) -> None:
        self.model = HeatPump(capacity)

    def declare(self, me: Declaration) -> None:
        me.join_phase(Phase.timer("pump", STEP, priority=0)).reads(DEMAND).writes(HEAT)
        me.join_phase(Phase.event("thawed", priority=1)).writes(HEAT)

    def cycle(self, cycle: Cycle) -> None:
        if cycle.phase == "thawed":
            self.model.end_thawing()
            cycle.upload(HEAT, 0.0)
        elif not self.model.thawing:
            cycle.upload(HEAT, self.model.advance(cycle.download(DEMAND)))
            if self.model.thawing:
                cycle.wake_in(THAWS_IN)

    def save(self) -> bytes:
        return pickle.dumps(self.model)

    def load(self, state: bytes) -> None:
        self.model = pickle.loads(state)


if __name__ == "__main__":
    Pump.main()
