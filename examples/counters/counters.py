"""Modules that wake each other at one instant. The argument says which of them this process is."""

import sys

from fuss_sim import Channel, Cycle, Declaration, Module, Phase, Table

COUNT = Table("count", int)
STRIDE = Table("stride", int)
ADVICE = Table("advice", int)
ORDERS = Channel("orders", int)


class Counters(Module):
    """They all take a stride each second, and one more as soon as any gets new advice."""

    def __init__(self, starts: list[int]) -> None:
        self.starts = starts

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        phase = me.join_phase(Phase.event("count", priority=2))
        phase.wakes_on(ADVICE).updates(COUNT).writes(STRIDE)

    def cycle(self, cycle: Cycle) -> None:
        for key, start in enumerate(self.starts):
            stride = cycle.download(ADVICE).get(key, 1)
            cycle.upload(STRIDE, (key, stride))
            cycle.upload(COUNT, (key, cycle.download(COUNT).get(key, start) + stride))
        cycle.wake_in(1)


class Agents(Module):
    """They turn a counter back at 3 and at -3, unless they have orders."""

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("advise", priority=1)).wakes_on(COUNT, ORDERS).writes(ADVICE)

    def cycle(self, cycle: Cycle) -> None:
        orders = cycle.download(ORDERS)
        for key, count in cycle.download(COUNT).items():
            if orders:
                cycle.upload(ADVICE, (key, orders[-1]))
            elif abs(count) >= 3:
                cycle.upload(ADVICE, (key, -1 if count > 0 else 1))


class Master(Module):
    """It halts all counters when the advice leans too far one way."""

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("order", priority=0)).wakes_on(ADVICE).writes(ORDERS)

    def cycle(self, cycle: Cycle) -> None:
        if abs(sum(cycle.download(ADVICE).values())) > 1:
            cycle.upload(ORDERS, 0)


if __name__ == "__main__":
    modules: dict[str, type[Module]] = {"counters": Counters, "agents": Agents, "master": Master}
    modules[sys.argv[1]].main()
