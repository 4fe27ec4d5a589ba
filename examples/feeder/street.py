"""The power flow, by pandapower."""

import numpy as np
import pandapower as pp
from models import HOUSES, Doubles

BASE_LOAD = 0.4
CHARGER = 11.0
PANEL = 6.0


class Street:
    """One cable from a transformer, with a house every 15 m."""

    def __init__(self) -> None:
        self.net = net = pp.create_empty_network()
        medium, low = pp.create_bus(net, 20), pp.create_bus(net, 0.4)
        pp.create_ext_grid(net, medium)
        pp.create_transformer(net, medium, low, "0.4 MVA 20/0.4 kV")
        self.buses = pp.create_buses(net, HOUSES, 0.4)
        pp.create_lines(net, [low, *self.buses[:-1]], self.buses, 0.015, "NAYY 4x150 SE")
        pp.create_loads(net, self.buses, p_mw=0)

    def voltages(self, sun: float, charging: list[int], reactive: Doubles) -> Doubles:
        """At each house. `charging` are the houses that have a car plugged in."""
        load = np.full(HOUSES, BASE_LOAD - PANEL * sun)
        load[charging] += CHARGER
        self.net.load["p_mw"], self.net.load["q_mvar"] = load / 1000, -reactive / 1000
        pp.runpp(self.net, init="dc", tolerance_mva=1e-11, numba=False)
        return np.array(self.net.res_bus.vm_pu[self.buses])
