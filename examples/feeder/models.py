"""A street of houses with solar panels, as equations that know nothing of phases and blocks.

Times are seconds from 10:00, powers are kW and kvar, and voltages are shares of 400 V.
"""

import math

import numpy as np
from fuss_sim import Random
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

HOUSES = 40
MOST_CARS = 12
MOST_REACTIVE = 3.0


def volt_var(voltages: Doubles, offset: float) -> Doubles:
    """What each inverter feeds in. The curve is so steep that taking turns with the flow swings."""
    return MOST_REACTIVE * np.clip((1 + offset - voltages) / 0.02, -1, 1)


def sunshine(time: float) -> float:
    return max(0.0, math.cos((time / 3600 - 2) * math.pi / 14))


def offset_for(voltages: Doubles) -> float:
    """The operator shifts the inverters' curve against the street's mean voltage."""
    return float(1 - voltages.mean()) / 4


def move_a_car(dice: Random, charging: list[int]) -> tuple[int, int]:
    """Returns the house at which a car comes or goes, and the milliseconds until the next does."""
    place = dice.below(MOST_CARS)
    house = charging[place] if place < len(charging) else dice.below(HOUSES)
    return house, 1 + dice.below(600_000)
