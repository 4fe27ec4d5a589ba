"""The ring on FUSS: `on_fuss.py TIMING STEPS`. With no argument, one of its members."""

import shlex
import sys
import tempfile
from pathlib import Path

import fuss_sim
from fuss_sim import Phase, Value
from ring import MEMBERS, Member, until


def take_part() -> None:
    with fuss_sim.connect() as link:
        member = Member(**link.parameters)
        own, other = Value(f"v{member.index}", bytes), Value(f"v{member.neighbour}", bytes)
        is_irregular = link.parameters["timing"] == "irregular"
        phase = Phase.event("act") if is_irregular else Phase.timer("act", 1)
        link.join_phase(phase).reads(other).writes(own)
        for cycle in link:
            cycle.upload(own, member.next_payload(cycle.download(other)))
            if is_irregular:
                cycle.wake_at(member.next_time)


def launch(timing: str, steps: int) -> None:
    command = shlex.join([sys.executable, __file__])
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "ring.toml")
        scenario.write_text(
            "".join(
                f"[modules.m{index}]\ncommand = '''{command}'''\n"
                f"parameters = {{ timing = '{timing}', index = {index}, steps = {steps} }}\n"
                for index in range(MEMBERS)
            )
        )
        fuss_sim.run(scenario, until=until(timing, steps))


if __name__ == "__main__":
    launch(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else take_part()
