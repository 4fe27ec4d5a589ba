"""What the worlds give after each step."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import _native

EVENTS = tuple(_native.SOCCER_EVENTS)
"""The columns of a step's `events`."""
ENDINGS = tuple(_native.SOCCER_ENDINGS)
"""The reasons for which an episode ends, by their numbers in a step's `endings`."""
PLAYERS = tuple(f"{side}{number}" for side in "lr" for number in range(1, 12))
"""By their numbers in a step's `events` and `last_touch`."""


def _none() -> NDArray[Any]:
    return np.zeros(0)


@dataclass(frozen=True)
class Step:
    """All the worlds at one moment. Its arrays are yours: no later step changes them."""

    observations: NDArray[np.float32]
    """[worlds, agents, observation_size]"""
    masks: NDArray[np.bool_]
    """[worlds, agents, kinds or flat actions]: those that can have any effect."""
    rewards: NDArray[np.float32]
    """[worlds, agents]"""
    terminated: NDArray[np.bool_]
    """[worlds]: the episode has come to its end."""
    truncated: NDArray[np.bool_]
    """[worlds]: it was cut off after the task's `cycles`."""
    states: NDArray[np.float64]
    """[worlds, len(STATE_COLUMNS)]: the true, global state."""
    seeds: NDArray[np.uint64]
    """[worlds]: those of the episodes."""
    endings: NDArray[np.uint8] = field(default_factory=_none)
    """[worlds]: why the episode has ended, as an index into `ENDINGS`. It is 0 while that goes on."""
    events: NDArray[np.bool_] = field(default_factory=_none)
    """[worlds, len(PLAYERS), len(EVENTS)]: what each player has done in this step."""
    last_touch: NDArray[np.int8] = field(default_factory=_none)
    """[worlds]: who has played the ball last, as an index into `PLAYERS`, or -1."""
    commands: NDArray[np.float32] = field(default_factory=_none)
    """[worlds, agents, 3]: what each action came to, as an index into `COMMANDS` and two arguments."""

    @property
    def ended(self) -> NDArray[np.bool_]:
        """[worlds]: terminated or truncated."""
        return self.terminated | self.truncated

    def _of_agents(self, agents: slice) -> Self:
        names = ("observations", "masks", "rewards", "commands")
        return replace(self, **{name: getattr(self, name)[:, agents] for name in names})


def ends(endings: NDArray[np.uint8]) -> dict[str, Any]:
    """A step's fields that follow from its endings."""
    truncated = endings == ENDINGS.index("cycles")
    return {"endings": endings, "truncated": truncated, "terminated": (endings > 0) & ~truncated}
