"""A trained policy as ordinary UDP clients."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._numbers import whole
from . import tasks
from ._actions import Actions, FlatActions, split
from ._arrays import checked
from ._task_content import task_content


def play(
    policy: Callable[[str, NDArray[np.float32], NDArray[np.bool_]], Any],
    task: tasks.Task,
    *,
    host: str = "127.0.0.1",
    port: int = 6000,
    name: str = "Learners",
    actions: Actions = "commands",
    flat: bool = False,
) -> None:
    """Joins any server as the task's left team, and plays until that has gone.

    In each cycle `policy` is given an agent's name, noisy observation and mask, and returns its
    action. Numbers that the task leaves out below its highest are filled by players who stand still.
    """
    table = FlatActions(actions)

    def ask(agent: str, observation: Any, mask: Any) -> tuple[int, float, float]:
        action = policy(agent, observation, mask[table.kinds] if flat else mask)
        if flat:
            action = table.expand(checked("actions", action, (), np.int64))
        kind, arguments = split(action)
        first, second = checked("arguments", arguments, (2,), np.float64)
        return int(checked("kinds", kind, (), np.int64)), first, second

    server = host, whole(port, range(1, 2**16), "`port`")
    _native.play_soccer(json.dumps(task_content(task)), actions == "skills", server, name, ask)
