"""The rooms as entities, with all simulators in mosaik's own process: `on_mosaik.py ROOMS STEPS`."""

import resource
import sys
from typing import Any

import mosaik
import mosaik_api_v3
import work

MODEL = {"public": True, "params": [], "attrs": ["outside", "power"]}
rooms, steps = map(int, sys.argv[1:])


class Simulator(mosaik_api_v3.Simulator):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__({"type": "time-based", "models": {"Model": MODEL}})

    def create(self, num: int, model: str) -> list[dict[str, str]]:
        self.rooms = {f"room-{index}": work.Room() for index in range(num)}
        self.meter = work.Meter(rooms, steps)
        return [{"eid": name, "type": model} for name in self.rooms]


class Weather(Simulator):
    def step(self, time: int, inputs: dict[str, Any], max_advance: int) -> int:
        self.now = time
        return time + 1

    def get_data(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return {"room-0": {"outside": work.outside(self.now)}}


class Rooms(Simulator):
    def step(self, time: int, inputs: dict[str, Any], max_advance: int) -> int:
        self.powers = {
            name: {"power": room.heat(*inputs[name]["outside"].values())}
            for name, room in self.rooms.items()
        }
        return time + 1

    def get_data(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return self.powers


class Meter(Simulator):
    def step(self, time: int, inputs: dict[str, Any], max_advance: int) -> int:
        self.meter.read(inputs["room-0"]["power"].values())
        return time + 1


simulators = {name: {"python": f"__main__:{name}"} for name in ("Weather", "Rooms", "Meter")}
with mosaik.World(simulators, skip_greetings=True) as world:
    weather, meter = world.start("Weather").Model(), world.start("Meter").Model()
    for room in world.start("Rooms").Model.create(rooms):
        world.connect(weather, room, "outside")
        world.connect(room, meter, "power")
    world.run(until=work.WARM_UP + steps + 1, print_progress=False)
work.print_memory(resource.RUSAGE_SELF)
