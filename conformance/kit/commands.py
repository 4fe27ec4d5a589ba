"""What check, record and show do with one case."""

import time

from . import recording
from .case import Case
from .compare import Difference, differences
from .play import play
from .recording import Transcript

_SHOWN_DIFFERENCES = 3
_MOST_RUNS_PER_OUTCOME = 20


def check(case: Case, server: str) -> list[str]:
    """Complaints about how a run differs from the recorded outcome that it follows longest."""
    outcomes = recording.load(case)
    actual, trouble = play(case, server)
    closest = max(
        (differences(expected, actual) for expected in outcomes),
        key=lambda found: (found[0].index if found else len(actual), -len(found)),
    )
    return _describe(closest, actual) + ([trouble] if trouble else [])


def record(case: Case, server: str, runs: int) -> list[str]:
    """Save a recording once each outcome has come `runs` times, or say why not."""
    outcomes: list[Transcript] = []
    counts: list[int] = []
    for _ in range(max(runs, _MOST_RUNS_PER_OUTCOME) * case.outcomes):
        actual, trouble = play(case, server)
        if trouble:
            return [trouble]
        if absent := [text for text in case.shows if not any(c.contains(text) for c in actual)]:
            return [f"the run never shows {text!r}" for text in absent]
        if actual in outcomes:
            counts[outcomes.index(actual)] += 1
        elif len(outcomes) < case.outcomes:
            outcomes.append(actual)
            counts.append(1)
        else:
            found = differences(outcomes[0], actual, exact=True)
            return ["two runs disagree", *_describe(found, actual)]
        if len(outcomes) == case.outcomes and min(counts) >= runs:
            recording.save(case, outcomes)
            return []
        # rcssserver seeds its generator with the current second: give each run a new one.
        time.sleep(1 - time.time() % 1)
    return [f"wanted {case.outcomes} outcomes {runs} times each, but counted {counts}"]


def _describe(found: list[Difference], actual: Transcript) -> list[str]:
    lines = []
    for difference in found[:_SHOWN_DIFFERENCES]:
        label = actual[difference.index].label
        lines.append(f"{label}, {difference.client}" + (difference.note and f": {difference.note}"))
        earlier = [cycle for cycle in actual[: difference.index + 1] if cycle.sent]
        if earlier:
            lines.append(f"  sent in {earlier[-1].label}: {'; '.join(earlier[-1].sent)}")
        lines.append(f"  expected {difference.expected}")
        lines.append(f"  actual   {difference.actual}")
    if len(found) > _SHOWN_DIFFERENCES:
        lines.append(f"and {len(found) - _SHOWN_DIFFERENCES} more differences")
    return lines


def show(case: Case) -> None:
    print(f"# {case.name}: {case.about}")
    print(f"# options: {' '.join(case.options)}")
    outcomes = recording.load(case)
    for number, transcript in enumerate(outcomes, 1):
        if len(outcomes) > 1:
            print(f"# outcome {number} of {len(outcomes)}")
        for cycle in transcript:
            print(cycle.label)
            for line in cycle.sent:
                print(f"  > {line}")
            for client, messages in cycle.got.items():
                for message in messages:
                    print(f"  < {client}: " + message.replace("\0", "\\0"))
