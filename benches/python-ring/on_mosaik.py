"""The ring on mosaik: `on_mosaik.py TIMING STEPS`. With an address in place of those, one member."""

import shlex
import sys
from typing import Any

import mosaik_api_v3
from ring import MEMBERS, Member, until

META = {
    "type": "time-based",
    "models": {"Member": {"public": True, "params": ["work"], "attrs": ["own", "other"]}},
}


class Simulator(mosaik_api_v3.Simulator):  # type: ignore[misc]
    """mosaik sends JSON, so the payload travels as text, a character for each byte."""

    def __init__(self) -> None:
        super().__init__(META)

    def create(self, num: int, model: str, work: tuple[str, int, int]) -> list[dict[str, str]]:
        self.member = Member(*work)
        return [{"eid": "member", "type": model}]

    def step(self, time: int, inputs: dict[str, Any], max_advance: int) -> int:
        (text,) = inputs["member"]["other"].values()
        payload = self.member.next_payload(bytes.fromhex(text[:16]))
        self.text = payload[:8].hex().ljust(len(payload), "0")
        return self.member.next_time

    def get_data(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return {"member": {"own": self.text}}


def launch(timing: str, steps: int) -> None:
    import mosaik

    command = shlex.join([sys.executable, __file__]) + " %(addr)s"
    with mosaik.World({"Ring": {"cmd": command}}, skip_greetings=True) as world:
        members = [world.start("Ring").Member(work=(timing, i, steps)) for i in range(MEMBERS)]
        for member, neighbour in zip(members, members[1:] + members[:1], strict=True):
            world.connect(
                neighbour, member, ("own", "other"), time_shifted=True, initial_data={"own": ""}
            )
        world.run(until=until(timing, steps), print_progress=False)


if __name__ == "__main__":
    if sys.argv[2:]:
        launch(sys.argv[1], int(sys.argv[2]))
    else:
        mosaik_api_v3.start_simulation(Simulator())
