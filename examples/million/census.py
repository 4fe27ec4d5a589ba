"""Counts the cars in the road works, in the very memory to which the others have written them."""

import numpy as np
from fuss_sim import Array, Cycle, Declaration, Module, Phase, Table, Value

POSITION = Table("position", Array(-1, dtype=np.float32))
IN_ROAD_WORKS = Value("in_road_works", int)
ROAD_WORKS = 1000.0


class Census(Module):
    """It joins the cars' own phase, and so counts one step's positions while they work out the next."""

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.named("drive")).reads(POSITION).writes(IN_ROAD_WORKS)

    def cycle(self, cycle: Cycle) -> None:
        parts = cycle.download(POSITION).values()
        count = sum(np.count_nonzero(part < ROAD_WORKS) for part in parts)
        cycle.upload(IN_ROAD_WORKS, int(count))
