"""Cycles per second of the soccer server, and of its field and referee alone."""

import shlex
from collections.abc import Iterator

from figures import comparison, heading, spread
from setting import LAYOUTS, ONE_CORE, Setting, cycle_rates

BARE_MATCH = """seed = 1
[modules.field.parameters.server]
auto_mode = true
kick_off_wait = 5
half_time = 100000
stamina_capacity = -1
[modules.referee]
[modules.players]"""
BARE_CYCLES = 60_000


def served(setting: Setting, logs: bool) -> dict[str, float]:
    servers = setting.servers()
    commands = [shlex.join(map(str, command)) for command in servers.values()]
    options = ["--logs"] if logs else []
    return dict(zip(servers, cycle_rates(*options, *commands), strict=True))


def measure(setting: Setting) -> Iterator[str]:
    yield heading("Cycles per second", "FUSS", "rcssserver", "Ratio")
    shares = []
    for logs in (True, False):
        rounds, bare = [], []
        for _ in range(setting.rounds):
            rounds.append(served(setting, logs))
            if not logs:
                bare.append(setting.workload(BARE_MATCH, BARE_CYCLES, "one process", *ONE_CORE))
        theirs = [one["rcssserver"] for one in rounds if "rcssserver" in one]
        for layout in LAYOUTS:
            ours = [one[f"FUSS, {layout}"] for one in rounds]
            yield comparison(
                f"22 UDP clients, {layout}, logs {'on' if logs else 'off'}", ours, theirs
            )
        shares += [one["FUSS, processes"] / one["FUSS, one process"] for one in rounds]
    yield comparison("22 scripted players on one core, no sockets", bare, theirs)
    yield f"\nAs processes, it makes {spread(shares)} of its rate in one."
