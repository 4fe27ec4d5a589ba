"""Run these with `python3 -m unittest`."""

import unittest
from pathlib import Path

import fuss_sim

SCENARIO = Path(__file__).with_name("scenario.toml")


class TankTest(unittest.TestCase):
    def test_the_tank_leaks_and_gains_its_inflow(self):
        levels = fuss_sim.run(SCENARIO, steps=1, log=["level"]).logs["level"].values
        assert list(levels) == [100.0, 91.0]
