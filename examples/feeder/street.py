"""The power flow, by pandapower. Voltages are shares of 400 V."""

from collections.abc import Iterable

import pandapower as pp
from fuss_sim import Cycle, Declaration, Module, Phase, Table

POWER = Table("power", float, key=str, unit="MW")
REACTIVE = Table("reactive", float, key=str, unit="Mvar")
VOLTAGE = Table("voltage", float, key=str)


class Street(Module):
    """One cable from a transformer, with a house every 15 m in the order of their names."""

    def __init__(self, houses: int) -> None:
        self.net = net = pp.create_empty_network()
        medium, low = pp.create_bus(net, 20), pp.create_bus(net, 0.4)
        pp.create_ext_grid(net, medium)
        pp.create_transformer(net, medium, low, "0.4 MVA 20/0.4 kV")
        self.buses = pp.create_buses(net, houses, 0.4)
        pp.create_lines(net, [low, *self.buses[:-1]], self.buses, 0.015, "NAYY 4x150 SE")
        pp.create_loads(net, self.buses, p_mw=0)

    def voltages(self, power: Iterable[float], reactive: Iterable[float]) -> list[float]:
        self.net.load["p_mw"], self.net.load["q_mvar"] = list(power), list(reactive)
        pp.runpp(self.net, init="dc", tolerance_mva=1e-11, numba=False)
        return list(self.net.res_bus.vm_pu[self.buses])

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("flow")).wakes_on(POWER, REACTIVE).writes(VOLTAGE)

    def cycle(self, cycle: Cycle) -> None:
        power, reactive = cycle.download(POWER), cycle.download(REACTIVE)
        voltages = self.voltages(power.values(), reactive.values())
        cycle.upload(VOLTAGE, dict(zip(power, voltages, strict=True)))
