"""RoboCup 2D soccer: environments for learning, game logs as arrays, and a match's blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import tasks
from ._logs import load, load_frame
from ._remote import play
from ._schema import CONTACTS, NEWS, ORDERS, PLAYS, REQUESTS, WORLD, message
from ._state import PLAY_MODES, STATE_COLUMNS
from ._worlds import Step, Worlds

if TYPE_CHECKING:
    from ._gymnasium import SingleEnv, VectorEnv
    from ._pettingzoo import ParallelEnv

__all__ = [
    "CONTACTS",
    "NEWS",
    "ORDERS",
    "PLAYS",
    "PLAY_MODES",
    "REQUESTS",
    "STATE_COLUMNS",
    "WORLD",
    "Step",
    "Worlds",
    "load",
    "load_frame",
    "message",
    "parallel_env",
    "play",
    "single_env",
    "tasks",
    "vector_env",
]


def parallel_env(task: tasks.Task = "match", **options: Any) -> ParallelEnv:
    """One world as a PettingZoo parallel environment. It takes `render_mode`, and `Worlds`' options."""
    from ._pettingzoo import ParallelEnv

    return ParallelEnv(task, **options)


def vector_env(task: tasks.Task = "shoot", worlds: int = 1, **options: Any) -> VectorEnv:
    """A Gymnasium vector environment, with a place in it for each agent of each world."""
    from ._gymnasium import VectorEnv

    return VectorEnv(task, worlds, **options)


def single_env(task: tasks.Task = "shoot", **options: Any) -> SingleEnv:
    """A plain Gymnasium environment, for a task with one agent."""
    from ._gymnasium import SingleEnv

    return SingleEnv(task, **options)
