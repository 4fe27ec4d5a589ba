"""The ring on mosaik: `on_mosaik.py STEPS`. With an address in place of that, one member."""

import shlex
import sys
from typing import Any

import mosaik_api_v3
from ring import MEMBERS, WARM_UP, Member

META = {
    "type": "time-based",
    "models": {"Member": {"public": True, "params": ["index", "steps"], "attrs": ["own", "other"]}},
}


class Simulator(mosaik_api_v3.Simulator):  # type: ignore[misc]
    """mosaik sends JSON, so the payload travels as text, a character for each byte."""

    def __init__(self) -> None:
        super().__init__(META)

    def create(self, num: int, model: str, index: int, steps: int) -> list[dict[str, str]]:
        self.member = Member(index, steps)
        return [{"eid": "member", "type": model}]

    def step(self, time: int, inputs: dict[str, Any], max_advance: int) -> int:
        (text,) = inputs["member"]["other"].values()
        payload = self.member.next_payload(bytes.fromhex(text[:16]))
        self.text = payload[:8].hex().ljust(len(payload), "0")
        return time + 1

    def get_data(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return {"member": {"own": self.text}}


def launch(steps: int) -> None:
    import mosaik

    command = shlex.join([sys.executable, __file__]) + " %(addr)s"
    with mosaik.World({"Ring": {"cmd": command}}, skip_greetings=True) as world:
        members = [world.start("Ring").Member(index=i, steps=steps) for i in range(MEMBERS)]
        for member, neighbour in zip(members, members[1:] + members[:1], strict=True):
            world.connect(
                neighbour, member, ("own", "other"), time_shifted=True, initial_data={"own": ""}
            )
        world.run(until=WARM_UP + steps + 1, print_progress=False)


if __name__ == "__main__":
    launch(int(sys.argv[1])) if sys.argv[1].isdigit() else mosaik_api_v3.start_simulation(
        Simulator()
    )
