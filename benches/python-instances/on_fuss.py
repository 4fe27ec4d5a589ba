"""The rooms as instances: `on_fuss.py ROOMS STEPS PROCESSES OBSERVES`."""

import resource
import sys

import work
from fuss_sim import Cycle, Declaration, Module, Phase, Scenario, Table, Value, run

OUTSIDE = Value("outside", float)
POWER, POWERS = Value("power", float), Table("power", float, key=str)


class Weather(Module):
    def declare(self, me: Declaration) -> None:
        me.join_phase(Phase.before("weather", "heat", 1)).writes(OUTSIDE)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(OUTSIDE, work.outside(cycle.time))


class Room(work.Room, Module):
    def declare(self, me: Declaration) -> None:
        me.join_phase(Phase.timer("heat", 1)).reads(OUTSIDE).writes(POWER)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(POWER, self.heat(cycle.download(OUTSIDE)))


class Meter(work.Meter, Module):
    def declare(self, me: Declaration) -> None:
        reading = me.join_phase(Phase.after("meter", "heat", 1)).reads(POWERS)
        if observes:
            reading.observes()

    def cycle(self, cycle: Cycle) -> None:
        self.read(cycle.download(POWERS).values())


rooms, steps, processes, observes = map(int, sys.argv[1:])
scenario = Scenario(steps=work.WARM_UP + steps + 1).add("weather", Weather)
scenario.add("room", Room, count=rooms, processes=processes)
run(scenario.add("meter", Meter, parameters={"rooms": rooms, "steps": steps}))
work.print_memory(resource.RUSAGE_CHILDREN)
