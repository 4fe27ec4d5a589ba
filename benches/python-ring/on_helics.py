"""The ring on HELICS's Python API: `on_helics.py CORE STEPS`. With an index too, one member."""

import subprocess
import sys

import helics
from ring import MEMBERS, WARM_UP, Member


def take_part(core: str, member: Member) -> None:
    info = helics.helicsCreateFederateInfo()
    helics.helicsFederateInfoSetCoreTypeFromString(info, core)
    helics.helicsFederateInfoSetCoreInitString(info, "--federates=1")
    helics.helicsFederateInfoSetTimeProperty(info, helics.HELICS_PROPERTY_TIME_PERIOD, 1.0)
    federate = helics.helicsCreateValueFederate(f"m{member.index}", info)
    own = helics.helicsFederateRegisterGlobalPublication(
        federate, f"v{member.index}", helics.HELICS_DATA_TYPE_RAW, ""
    )
    other = helics.helicsFederateRegisterSubscription(federate, f"v{member.neighbour}", "")
    helics.helicsFederateEnterExecutingMode(federate)
    received = b""
    for step in range(1, WARM_UP + member.steps + 2):
        helics.helicsPublicationPublishBytes(own, member.next_payload(received))
        helics.helicsFederateRequestTime(federate, step)
        received = helics.helicsInputGetBytes(other)
    helics.helicsFederateDisconnect(federate)


def launch(core: str, steps: str) -> None:
    broker = helics.helicsCreateBroker(core, "", f"--federates={MEMBERS}")
    command = [sys.executable, __file__, core, steps]
    members = [subprocess.Popen([*command, str(index)]) for index in range(MEMBERS)]
    if any(member.wait() for member in members):
        sys.exit("a member failed")
    helics.helicsBrokerDisconnect(broker)


if __name__ == "__main__":
    core, steps, *index = sys.argv[1:]
    take_part(core, Member(int(index[0]), int(steps))) if index else launch(core, steps)
    helics.helicsCloseLibrary()
