"""How punctual the cycles of a real-time match are.

A match takes ten minutes and little CPU, so the servers play theirs side by side.
"""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from clients import Player, join_teams, play
from figures import heading, number, row, spread
from server import PORT, running
from setting import Setting

CYCLES = 6000
CYCLE_MS = 100
WARM_UP = 30
STRETCHES = 5


def offsets(players: Sequence[Player], skipped: Sequence[int]) -> list[list[float]]:
    """For each cycle, how far each player's `sense_body` was from an exact beat, in ms."""
    arrivals = [p.arrivals[skip : skip + CYCLES] for p, skip in zip(players, skipped, strict=True)]
    start = arrivals[0][0]
    return [
        [(at - start) / 1e6 - beat * CYCLE_MS for at in cycle]
        for beat, cycle in enumerate(zip(*arrivals, strict=True))
    ]


def first_in_step(players: Sequence[Player]) -> list[int]:
    """The players joined at different times. This finds one and the same cycle for each."""
    beat = players[-1].arrivals[WARM_UP] - CYCLE_MS * 10**6 // 2
    return [sum(at < beat for at in player.arrivals) for player in players]


def lateness(cycles: Sequence[Sequence[float]]) -> float:
    """The 99th percentile, from the beat that the earliest message sets."""
    every = [offset for cycle in cycles for offset in cycle]
    return statistics.quantiles(every, n=100)[-1] - min(every)


def drift(cycles: Sequence[Sequence[float]]) -> float:
    first, last = (statistics.median(map(min, part)) for part in (cycles[:100], cycles[-100:]))
    return last - first


def measure(setting: Setting) -> Iterator[str]:
    with ExitStack() as stack:
        teams = {}
        for index, (name, command) in enumerate(setting.servers().items()):
            stack.enter_context(running(command, PORT + 10 * index, half_time="400"))
            teams[name] = join_teams(PORT + 10 * index)
        play([player for players in teams.values() for player in players], CYCLES + 4 * WARM_UP)
    yield heading("Milliseconds", "Lateness, 99th percentile", "In five stretches", "Drift")
    for name, players in teams.items():
        cycles, length = offsets(players, first_in_step(players)), CYCLES // STRETCHES
        stretches = (lateness(cycles[at : at + length]) for at in range(0, CYCLES, length))
        yield row(name, number(lateness(cycles)), spread(stretches), number(drift(cycles)))
