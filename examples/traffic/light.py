"""A traffic light that turns green for a queue, and red again when no car is near."""

from dataclasses import dataclass

from blocks import CARS, LIGHT
from fuss_sim import Cycle, Declaration, Module, Phase

YELLOW_SECONDS = 4


@dataclass
class Light(Module):
    queue: int

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        me.join_phase(Phase.event("switch")).reads(CARS).updates(LIGHT)

    def cycle(self, cycle: Cycle) -> None:
        near = [car for car in cycle.download(CARS).values() if 0 < car.metres_to_light < 60]
        light = cycle.download(LIGHT)
        if light == "green":
            light = "green" if near else "yellow"
        else:
            light = "green" if sum(car.speed < 1 for car in near) >= self.queue else "red"
        cycle.upload(LIGHT, light)
        cycle.wake_in(YELLOW_SECONDS if light == "yellow" else 1)
