"""What the road and its traffic light share."""

from dataclasses import dataclass

from fuss_sim import Table, Value


@dataclass
class Car:
    metres_to_light: float
    speed: float


CARS = Table("cars", Car, key=str)
LIGHT = Value("light", str)
