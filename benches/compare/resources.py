"""What a soccer server costs besides its cycles: start-up, memory, and CPU while nothing goes on."""

import time
from collections.abc import Callable, Iterator, Sequence

from clients import Player, join_teams, play
from figures import heading, row, spread
from server import PORT, cpu_seconds, megabytes, running
from setting import Setting, Word

CYCLES = 3000
# Long enough for each module to ask once whether its kernel lives.
IDLE_S = 5


def start_up(command: Sequence[Word]) -> float:
    player, started = Player(PORT, "Left"), time.perf_counter()
    with running(command):
        player.join(retry_s=0.001)
        return (time.perf_counter() - started) * 1000


def memory(command: Sequence[Word]) -> float:
    with running(command, synch_mode="true") as pid:
        play(join_teams(PORT), CYCLES)
        return megabytes(pid)


def idle(command: Sequence[Word]) -> float:
    with running(command) as pid:
        time.sleep(1)
        before = cpu_seconds(pid)
        time.sleep(IDLE_S)
        return (cpu_seconds(pid) - before) / IDLE_S * 100


def measure(setting: Setting) -> Iterator[str]:
    servers = setting.servers()

    def cells(probe: Callable[[Sequence[Word]], float], names: list[str], *more: str) -> list[str]:
        rounds = [[probe([*servers[n], *more]) for n in names] for _ in range(setting.rounds)]
        figures = dict(zip(names, map(spread, zip(*rounds, strict=True)), strict=True))
        return [figures.get(name, "") for name in servers]

    everyone, ours = list(servers), [name for name in servers if name != "rcssserver"]
    yield heading("", *servers)
    yield row("From the command to the first `init` answered, ms", *cells(start_up, everyone))
    yield row(f"Memory (PSS) after {CYCLES:,} cycles, MB", *cells(memory, everyone))
    yield row("Cycling in real time with no client, % of a core", *cells(idle, everyone))
    yield row("Paused, % of a core", *cells(idle, ours, "--paused"))
