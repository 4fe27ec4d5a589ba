"""The ring on HELICS's Python API: `on_helics.py CORE TIMING STEPS`. With an index too, one member."""

import subprocess
import sys

import helics
from ring import MEMBERS, Member, until


def take_part(core: str, member: Member, end: int) -> None:
    info = helics.helicsCreateFederateInfo()
    helics.helicsFederateInfoSetCoreTypeFromString(info, core)
    helics.helicsFederateInfoSetCoreInitString(info, "--federates=1")
    helics.helicsFederateInfoSetTimeProperty(info, helics.HELICS_PROPERTY_TIME_PERIOD, 1.0)
    helics.helicsFederateInfoSetFlagOption(info, helics.HELICS_FLAG_UNINTERRUPTIBLE, True)
    federate = helics.helicsCreateValueFederate(f"m{member.index}", info)
    own = helics.helicsFederateRegisterGlobalPublication(
        federate, f"v{member.index}", helics.HELICS_DATA_TYPE_RAW, ""
    )
    other = helics.helicsFederateRegisterSubscription(federate, f"v{member.neighbour}", "")
    helics.helicsFederateEnterExecutingMode(federate)
    received = b""
    while member.next_time < end:
        helics.helicsPublicationPublishBytes(own, member.next_payload(received))
        helics.helicsFederateRequestTime(federate, member.next_time)
        received = helics.helicsInputGetBytes(other)
    helics.helicsFederateDisconnect(federate)


def launch(core: str) -> None:
    broker = helics.helicsCreateBroker(core, "", f"--federates={MEMBERS}")
    command = [sys.executable, *sys.argv]
    members = [subprocess.Popen([*command, str(index)]) for index in range(MEMBERS)]
    if any(member.wait() for member in members):
        sys.exit("a member failed")
    helics.helicsBrokerDisconnect(broker)


if __name__ == "__main__":
    core, timing, steps, *index = sys.argv[1:]
    if index:
        take_part(core, Member(timing, int(index[0]), int(steps)), until(timing, int(steps)))
    else:
        launch(core)
    helics.helicsCloseLibrary()
