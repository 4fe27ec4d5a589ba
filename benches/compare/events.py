"""What an event costs in one process, and how that grows with all that is not due."""

from collections.abc import Iterator

from figures import heading, row, spread
from setting import Setting

EVENTS = 2_000_000


def wakers(count: int, sleepers: int = 0) -> str:
    awake = (f"w{i} = {{kind='waker', parameters={{id={i}, of={count}}}}}" for i in range(count))
    return "\n".join(["[modules]", *awake, *(f"s{i}.kind = 'sleeper'" for i in range(sleepers))])


def courier(pending: int) -> str:
    return f"[modules.courier]\nparameters.pending = {pending}"


GROUPS = [
    {
        "A module wakes itself, and writes a row": wakers(1),
        "The same, beside 4,000 members that are not due": wakers(1, sleepers=4000),
        "The same, for each of 1,000 modules in turn": wakers(1000),
    },
    {
        "A delayed message wakes a module, which sends another": courier(1),
        "The same, with a million pending": courier(1_000_000),
    },
]


def measure(setting: Setting) -> Iterator[str]:
    yield heading("An event in one process", "Microseconds", "Beside the first of its kind")
    for works in GROUPS:
        rounds = [
            [1e6 / setting.workload(scenario, EVENTS, "one process") for scenario in works.values()]
            for _ in range(setting.rounds)
        ]
        for index, name in enumerate(works):
            ratios = spread(it[index] / it[0] for it in rounds) if index else ""
            yield row(name, spread(it[index] for it in rounds), ratios)
