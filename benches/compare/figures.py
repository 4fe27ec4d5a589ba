"""Medians with their ranges, as rows of a Markdown table."""

import math
import statistics
from collections.abc import Iterable, Sequence


def number(value: float) -> str:
    """With three significant digits, or all before the point."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{min(max(decimals, 0), 3)}f}"


def spread(figures: Iterable[float]) -> str:
    ordered = sorted(figures)
    return f"{number(statistics.median(ordered))} ({number(ordered[0])} to {number(ordered[-1])})"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def heading(*cells: str) -> str:
    return f"{row(*cells)}\n{row(*['---'] * len(cells))}"


def comparison(work: str, ours: Sequence[float], theirs: Sequence[float]) -> str:
    """A ratio is taken within each round, since a machine's speed wanders."""
    if not theirs:
        return row(work, spread(ours), "not run", "")
    ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
    return row(work, spread(ours), spread(theirs), spread(ratios))
