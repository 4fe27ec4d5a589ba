"""What came of each choice that a team made with the ball."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

LOST, KEPT, SCORED = range(3)
# Places among the signs, as in the team's `signs.rs`.
KEEPING, SCORING, DANGER, END_X, END_Y, PROMISE_AT_END = range(6)
TAKES_TWO, PROMISE_NOW, SEQUEL, SIGNS = 9, 21, 40, 48
# What a step counts for while play is stopped.
STOPPED_STEP = 0.15


@dataclass
class Lessons:
    """Each array has a row for each choice, and tells of the time until the team's next one."""

    signs: np.ndarray
    outcomes: np.ndarray
    # 1 for a goal, -1 for one against, or 0.
    rewards: np.ndarray
    cycles: np.ndarray
    # How many rows on that next choice is. Zero if a goal or the end of the match comes first.
    ahead: np.ndarray
    goals: int

    @classmethod
    def of(cls, match: dict[str, Any], side: int) -> Self:
        """From what the example `spar` prints."""
        is_open, has_touched, scores = (
            np.array([step[key] for step in match["steps"]])
            for key in ["is_open_play", "has_touched", "score"]
        )
        choices = match["choices"][side]
        steps = np.array([choice["step"] for choice in choices], int)
        signs = np.array([choice["signs"] for choice in choices], np.float32).reshape(-1, SIGNS)
        # The first of two touches is judged by the second.
        following = np.searchsorted(steps, steps + 1 + signs[:, TAKES_TWO])
        ends = np.append(steps, len(is_open))[following]

        def until_next(by_step: np.ndarray) -> np.ndarray:
            before = np.append(0, np.cumsum(by_step))
            return np.asarray(before[ends] - before[steps], np.float32)

        rewards = np.sign(until_next(np.diff(scores[:, side] - scores[:, 1 - side], prepend=0)))
        is_lost = until_next(has_touched[:, 1 - side] | ~is_open) > 0
        goes_on = (rewards == 0) & (following < len(steps))
        return cls(
            signs=signs,
            outcomes=np.select([rewards > 0, is_lost], [SCORED, LOST], KEPT),
            rewards=rewards,
            cycles=until_next(np.where(is_open, 1, STOPPED_STEP)),
            ahead=(following - np.arange(len(steps))) * goes_on,
            goals=int(scores[-1, side]),
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        arrays = ["signs", "outcomes", "rewards", "cycles", "ahead"]
        rows = {name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays}
        return cls(**rows, goals=sum(part.goals for part in parts))
