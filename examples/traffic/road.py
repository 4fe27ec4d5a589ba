"""SUMO drives the cars, through libsumo."""

import tempfile
from pathlib import Path

import libsumo as sumo
from blocks import CARS, LIGHT, Car
from fuss_sim import Cycle, Declaration, Module, Phase

NETWORK, ROUTES = "road.net.xml", "cars.rou.xml"
LIGHT_AT = 400
SUMO_PHASES = {"green": 0, "yellow": 1, "red": 2}
# Without these, a state that is loaded goes on a little differently.
EXACT_STATE = ["--save-state.rng", "--save-state.precision=17"]


class Road(Module):
    def declare(self, me: Declaration) -> None:
        me.input_file(NETWORK)
        me.input_file(ROUTES)
        me.join_phase(Phase.timer("drive", 1)).reads(LIGHT).writes(CARS)
        files = [f"--net-file={NETWORK}", f"--route-files={ROUTES}"]
        sumo.start(["sumo", *files, f"--seed={me.seed % 2**31}", "--no-step-log", *EXACT_STATE])

    def cycle(self, cycle: Cycle) -> None:
        sumo.trafficlight.setPhase("light", SUMO_PHASES[cycle.download(LIGHT)])
        sumo.simulation.step()
        position, speed = sumo.vehicle.getPosition, sumo.vehicle.getSpeed
        names = sumo.vehicle.getIDList()
        cycle.upload(CARS, {it: Car(LIGHT_AT - position(it)[0], speed(it)) for it in names})

    def save(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            sumo.simulation.saveState(f"{folder}/state.xml")
            return Path(folder, "state.xml").read_bytes()

    def load(self, state: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "state.xml").write_bytes(state)
            sumo.simulation.loadState(f"{folder}/state.xml")
