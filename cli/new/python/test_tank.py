"""Run these with `python3 -m unittest`."""

import unittest

from fuss_sim import Harness
from tank import INFLOW, LEVEL, Tank


class TankTest(unittest.TestCase):
    def test_the_tank_leaks_and_gains_its_inflow(self):
        test = Harness(Tank(leak=0.1))
        test.upload(LEVEL, 100.0)
        test.upload(INFLOW, 1.0)
        test.cycle("tank")
        assert test.download(LEVEL) == 91.0
