"""The houses of a street, the cars that charge at them, and the grid's operator."""

from dataclasses import dataclass
from statistics import fmean

from fuss_sim import Cycle, Declaration, Module, Phase, Random, Table, Value


@dataclass
class Car:
    charging_kw: float = 0.0
    plugged_in_at: float = 0.0


SUN = Value("weather.irradiance", float, unit="kW/m^2")
LOAD = Value("load.per_person", float, unit="kW")
SETPOINT = Value("setpoint", float)
# To a house these are values, and to all others tables with a row for each house.
POWER, REACTIVE = Value("power", float, unit="kW"), Value("reactive", float, unit="kvar")
VOLTAGE, VOLTAGES = Value("voltage", float), Table("voltage", float, key=str)
CAR, CARS = Value("car", Car), Table("car", Car, key=str)


@dataclass
class House(Module):
    people: int
    panel: float
    solar_share: float = 1.0
    """The chance that its roof has that panel."""

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        living = me.join_phase(Phase.event("live", priority=1))
        living.wakes_on(SUN, LOAD, CAR, VOLTAGE, SETPOINT).writes(POWER, REACTIVE)

    def cycle(self, cycle: Cycle) -> None:
        used = self.people * cycle.download(LOAD) + cycle.download(CAR).charging_kw
        has_panel = Random(cycle.seed, "roof", 0, 0).chance(self.solar_share)
        panel = self.panel if has_panel else 0.0
        cycle.upload(POWER, used - panel * cycle.download(SUN))
        # The inverter's curve is so steep that taking turns with the power flow would swing.
        sag = 1 + cycle.download(SETPOINT) - cycle.download(VOLTAGE)
        cycle.upload(REACTIVE, -panel / 2 * max(-1, min(sag / 0.02, 1)))


@dataclass
class Cars(Module):
    """Every few minutes one comes or goes."""

    most: int

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("drive", priority=-1)).reads(VOLTAGES).updates(CARS)

    def cycle(self, cycle: Cycle) -> None:
        dice, charging = cycle.random("cars"), list(cycle.download(CARS))
        houses, place = list(cycle.download(VOLTAGES)), dice.below(self.most)
        if place < len(charging):
            cycle.remove(CARS, charging[place])
        else:
            cycle.upload(CARS, (houses[dice.below(len(houses))], Car(11.0, cycle.time)))
        cycle.wake_in((1 + dice.below(600_000)) / 1000)


class Operator(Module):
    """Shifts the inverters' curve against the street's mean voltage."""

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.timer("operate", 600, priority=-1)).reads(VOLTAGES).writes(SETPOINT)

    def cycle(self, cycle: Cycle) -> None:
        cycle.upload(SETPOINT, (1 - fmean(cycle.download(VOLTAGES).values())) / 4)
