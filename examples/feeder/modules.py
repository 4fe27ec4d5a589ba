"""The modules, each with one phase. The argument says which of them this process is."""

import sys

import models
from fuss_sim import Array, Cycle, Declaration, Module, Phase, Table, Value

SUN = Value("sun", float)
CHARGING = Table("charging", bool)
VOLTAGE = Value("voltage", Array(models.HOUSES))
REACTIVE = Value("reactive", Array(models.HOUSES))
SETPOINT = Value("setpoint", float)


class Flow(Module):
    def declare(self, me: Declaration) -> None:
        # Here, so that the other processes need not wait for pandapower.
        from street import Street

        self.street = Street()
        me.keeps_no_state()
        me.join_phase(Phase.event("flow")).wakes_on(SUN, CHARGING, REACTIVE).writes(VOLTAGE)

    def cycle(self, cycle: Cycle) -> None:
        sun, charging = cycle.download(SUN), list(cycle.download(CHARGING))
        cycle.upload(VOLTAGE, self.street.voltages(sun, charging, cycle.download(REACTIVE)))


class Inverters(Module):
    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("volt-var")).wakes_on(VOLTAGE, SETPOINT).writes(REACTIVE)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(REACTIVE, models.volt_var(cycle.download(VOLTAGE), cycle.download(SETPOINT)))


class Cars(Module):
    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("cars", priority=1)).updates(CHARGING)

    def cycle(self, cycle: Cycle) -> None:
        charging = list(cycle.download(CHARGING))
        house, wait_ms = models.move_a_car(cycle.random("cars"), charging)
        if house in charging:
            cycle.remove(CHARGING, house)
        else:
            cycle.upload(CHARGING, (house, True))
        cycle.wake_in(wait_ms / 1000)


class Sun(Module):
    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.timer("sun", 900, priority=1)).writes(SUN)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(SUN, models.sunshine(cycle.time))


class Operator(Module):
    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.timer("operate", 600, priority=-1)).reads(VOLTAGE).writes(SETPOINT)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(SETPOINT, models.offset_for(cycle.download(VOLTAGE)))


if __name__ == "__main__":
    globals()[sys.argv[1]].main()
