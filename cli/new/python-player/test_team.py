"""Run these with `python3 -m unittest`."""

import unittest

from fuss_sim.soccer import Me, Mind
from team import decide


class TeamTest(unittest.TestCase):
    def test_a_player_near_their_goal_shoots_at_it(self):
        mind = Mind(number=9, me=Me(x=40, y=0, body=90), can_kick=True)
        assert decide(mind) == "(kick 100 -90.0)"
