"""Flat actions: each is one kind of action with its two arguments."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Actions: TypeAlias = Literal["commands", "skills"]

_AROUND = [0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1]
_TURNS = [sign * share for share in (0.05, 0.15, 0.4, 1) for sign in (1, -1)]
_AIMS = [0, *(sign * share for share in (0.08, 0.16, 0.3, 0.5) for sign in (1, -1))]

_TABLES: dict[str, list[tuple[int, float, float]]] = {
    "commands": [
        (0, 0, 0),
        *((1, direction, 1) for direction in _AROUND),
        *((2, moment, 0) for moment in _TURNS),
        *((3, direction, power) for power in (1, -0.4) for direction in _AIMS),
        (4, 0, 0),
        *((5, direction, 0) for direction in (0, 0.33, -0.33)),
    ],
    "skills": [
        (0, 0, 0),
        *((1, direction, 1) for direction in _AROUND),
        (2, 0, 0),
        (3, 0, 0),
        *((4, rank / 4.5 - 1, 0) for rank in range(3)),
        *((5, aim, 0) for aim in (0, 0.8, -0.8)),
    ],
}


class FlatActions:
    def __init__(self, actions: Actions) -> None:
        if actions not in _TABLES:
            raise ValueError(f"actions is {actions!r}. Give one of {list(_TABLES)}.")
        table = np.array(_TABLES[actions])
        self.kinds: NDArray[np.int64] = table[:, 0].astype(np.int64)
        self.arguments: NDArray[np.float64] = table[:, 1:]

    def expand(self, chosen: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        if chosen.min() < 0 or chosen.max() >= len(self.kinds):
            raise ValueError(f"a flat action is out of range. Give 0 to {len(self.kinds) - 1}.")
        return self.kinds[chosen], self.arguments[chosen]


def split(action: Any) -> tuple[Any, Any]:
    if not isinstance(action, tuple | list) or len(action) != 2:
        raise ValueError("give a pair of kinds and arguments, or make the worlds with flat=True")
    return action[0], action[1]
