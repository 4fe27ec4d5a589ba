"""The ring on FUSS: `on_fuss.py STEPS`. With no argument, one of its members."""

import shlex
import sys
import tempfile
from pathlib import Path

import fuss_sim
from fuss_sim import Phase, Value
from ring import MEMBERS, WARM_UP, Member


def take_part() -> None:
    with fuss_sim.connect() as link:
        member = Member(**link.parameters)
        own, other = Value(f"v{member.index}", bytes), Value(f"v{member.neighbour}", bytes)
        link.join_phase(Phase.timer("tick", 1)).reads(other).writes(own)
        for cycle in link:
            cycle.upload(own, member.next_payload(cycle.download(other)))


def launch(steps: int) -> None:
    command = shlex.join([sys.executable, __file__])
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "ring.toml")
        scenario.write_text(
            "".join(
                f"[modules.m{index}]\ncommand = '''{command}'''\n"
                f"parameters = {{ index = {index}, steps = {steps} }}\n"
                for index in range(MEMBERS)
            )
        )
        fuss_sim.run(scenario, steps=WARM_UP + steps + 1)


if __name__ == "__main__":
    launch(int(sys.argv[1])) if sys.argv[1:] else take_part()
