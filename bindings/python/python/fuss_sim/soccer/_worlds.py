"""Many worlds that step together."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._command import StrPath
from .._numbers import whole
from . import tasks
from ._actions import Actions, FlatActions, split
from ._arrays import checked
from ._picture import draw
from ._state import STATE_COLUMNS
from ._task_content import task_content

MOST_WORLDS = 65_536
MOST_THREADS = 1024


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

    @property
    def ended(self) -> NDArray[np.bool_]:
        """[worlds]: terminated or truncated."""
        return self.terminated | self.truncated


class Worlds:
    """Soccer on the server's own field and referee, for arrays of worlds and agents.

    `reward` takes the steps before and after an action, and gives [worlds, agents] in place of the
    task's own. `threads` is one for each core by default. `keep_episodes` allows `save_episode`.

    >>> worlds = Worlds("keepaway", 4, flat=True)
    >>> worlds.agents
    ('l2', 'l3', 'l4')
    >>> first = worlds.reset(seed=1)
    >>> worlds.step(np.zeros((4, 3), int)).rewards.shape
    (4, 3)
    """

    count: int
    """The number of worlds."""
    agents: tuple[str, ...]
    """The names of each world's agents, in the order of the arrays."""
    kinds: tuple[str, ...]
    """The names of the kinds of action."""
    action_count: int
    """The number of kinds, or of flat actions."""
    observation_size: int
    """The length of one agent's observation."""
    latest: Step
    """What the last `reset`, `step` or `restore` gave."""

    def __init__(
        self,
        task: tasks.Task,
        count: int = 1,
        *,
        observations: Literal["true", "noisy"] = "true",
        actions: Actions = "commands",
        flat: bool = False,
        reward: Callable[[Step, Step], ArrayLike] | None = None,
        threads: int | None = None,
        keep_episodes: bool = False,
    ) -> None:
        if observations not in ("true", "noisy"):
            raise ValueError(f"observations is {observations!r}. Give 'true' or 'noisy'.")
        self.count = whole(count, range(1, MOST_WORLDS + 1), "`count`")
        threads = 0 if threads is None else whole(threads, range(1, MOST_THREADS + 1), "`threads`")
        table = FlatActions(actions)
        self._flat = table if flat else None
        self._reward, self._keeps_episodes = reward, keep_episodes
        noisy, skills = observations == "noisy", actions == "skills"
        self._arena = _native.Arena(
            json.dumps(task_content(task)), noisy, skills, self.count, threads, keep_episodes
        )
        self.agents = tuple(self._arena.agents)
        self.kinds = tuple(self._arena.kinds)
        self.action_count = len(table.kinds if flat else self.kinds)
        self.observation_size = self._arena.observation_size
        first = self._arena.reset(self._chosen(None), self._seeds(secrets.randbits(52)), None)
        self._take(first)

    def reset(
        self,
        seed: ArrayLike | None = None,
        *,
        states: ArrayLike | None = None,
        where: ArrayLike | None = None,
    ) -> Step:
        """Begins new episodes, in all worlds or `where` a mask is true.

        `seed` is one for each world, or the first of a row. With none, each episode's seed gives
        the next. `states` give the places, velocities, bodies and stamina to begin with.
        """
        seeds = None if seed is None else self._seeds(seed)
        if states is not None:
            states = checked("states", states, (self.count, len(STATE_COLUMNS)), np.float64).ravel()
        chosen = self._chosen(where)
        return self._take_part(self._arena.reset(chosen, seeds, states), chosen)

    def step(self, actions: Any) -> Step:
        """Takes (kinds [worlds, agents], arguments [worlds, agents, 2]), or flat [worlds, agents].

        A world whose episode ended in the last step ignores its actions, and begins the next.
        """
        before, shape = self.latest, (self.count, len(self.agents))
        if self._flat:
            kinds, arguments = self._flat.expand(checked("actions", actions, shape, np.int64))
        else:
            kinds, arguments = split(actions)
            kinds = checked("kinds", kinds, shape, np.int64)
            arguments = checked("arguments", arguments, (*shape, 2), np.float64)
        after = self._take(self._arena.step(kinds.ravel(), arguments.ravel()))
        if self._reward:
            rewards = checked("rewards", self._reward(before, after), shape, np.float32)
            if not np.isfinite(rewards).all():
                raise ValueError("`reward` gave a number that is not finite. Have it give 0 there.")
            self.latest = replace(after, rewards=np.where(before.ended[:, None], 0, rewards))
        return self.latest

    def snapshot(self, world: int = 0) -> bytes:
        """All of one world, chance and the players' beliefs included."""
        return self._arena.snapshot(self._index(world))

    def restore(self, snapshot: bytes, *, where: ArrayLike | None = None) -> Step:
        """Makes all worlds, or those `where` a mask is true, copies of the one that was saved."""
        chosen = self._chosen(where)
        return self._take_part(self._arena.restore(snapshot, chosen), chosen)

    def render(self, world: int = 0) -> NDArray[np.uint8]:
        """An image of one world: [height, width, 3]."""
        return draw(self.latest.states[self._index(world)])

    def save_episode(self, path: StrPath, *, world: int = 0) -> None:
        """Writes a world's episode so far as a game log, which `fuss view` shows."""
        if not self._keeps_episodes:
            raise ValueError("no episode has been kept. Make the worlds with keep_episodes=True.")
        if Path(path).suffix.lower() != ".rcg":
            raise ValueError(f"{path} would be a plain game log. Give a name that ends in .rcg.")
        Path(path).write_text(self._arena.game_log(self._index(world)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("worlds cannot be pickled or copied. Use snapshot() and restore().")

    def _index(self, world: int) -> int:
        return whole(world, range(self.count), "`world`")

    def _seeds(self, seed: ArrayLike) -> NDArray[np.uint64]:
        given = np.asarray(seed, object)
        if not all(
            isinstance(it, int | np.integer) and 0 <= int(it) < 1 << 64 for it in given.flat
        ):
            raise ValueError(f"the seed is {seed!r}. Give whole numbers from 0 to 2**64 - 1.")
        seeds: NDArray[Any] = given.astype(np.uint64)
        if seeds.ndim == 0:
            seeds = seeds + np.arange(self.count, dtype=np.uint64)
        return checked("seeds", seeds, (self.count,), np.uint64).ravel()

    def _chosen(self, where: ArrayLike | None) -> NDArray[np.bool_]:
        everywhere = np.ones(self.count, bool)
        return checked(
            "`where`'s values", everywhere if where is None else where, (self.count,), bool
        ).ravel()

    def _take_part(self, arrays: tuple[NDArray[Any], ...], chosen: NDArray[np.bool_]) -> Step:
        """The other worlds keep their rewards, which may be the user's own."""
        rewards = np.where(chosen[:, None], 0, self.latest.rewards)
        self.latest = replace(self._take(arrays), rewards=rewards)
        return self.latest

    def _take(self, arrays: tuple[NDArray[Any], ...]) -> Step:
        observations, masks, rewards, terminated, truncated, states, seeds = arrays
        shape = (self.count, len(self.agents))
        masks = masks.reshape(*shape, -1)
        self.latest = Step(
            observations.reshape(*shape, -1),
            masks[..., self._flat.kinds] if self._flat else masks,
            rewards.reshape(shape),
            terminated,
            truncated,
            states.reshape(self.count, -1),
            seeds,
        )
        return self.latest
