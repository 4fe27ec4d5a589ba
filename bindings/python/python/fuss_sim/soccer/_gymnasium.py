"""The worlds behind Gymnasium's interfaces."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import tasks
from ._actions import split
from ._worlds import Step, Worlds

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}
# Far beyond anything on a pitch.
BOUND = 1000.0


def observation_space(worlds: Worlds) -> spaces.Box:
    return spaces.Box(-BOUND, BOUND, (worlds.observation_size,), np.float32)


def action_space(worlds: Worlds) -> spaces.Space[Any]:
    choice: spaces.Space[Any] = spaces.Discrete(worlds.action_count)
    return choice if worlds._flat else spaces.Tuple([choice, spaces.Box(-1, 1, (2,), np.float32)])


def known_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode is {render_mode!r}. Give 'rgb_array', or use save_episode.")
    return render_mode


def info(worlds: Worlds, agent: int) -> dict[str, Any]:
    """Of the first world. The mask is as the action space's `sample` takes it."""
    mask = worlds.latest.masks[0, agent].astype(np.int8)
    return {"action_mask": mask if worlds._flat else (mask, None)}


def reset(worlds: Worlds, seed: Any, options: dict[str, Any] | None) -> Step:
    """The option `state` is one for all worlds, or one for each. `reset_mask` is by place."""
    states, where = map((options or {}).get, ["state", "reset_mask"])
    if where is not None:
        where = np.reshape(where, (worlds.count, -1)).any(axis=1)
    if states is not None and np.ndim(states) == 1:
        states = np.tile(states, (worlds.count, 1))
    return worlds.reset(seed, states=states, where=where)


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Its places go world by world, and within a world agent by agent."""

    def __init__(
        self, task: tasks.Task, count: int, render_mode: str | None, **options: Any
    ) -> None:
        self.worlds = Worlds(task, count, **options)
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = known_mode(render_mode)
        self.num_envs = count * len(self.worlds.agents)
        self.single_observation_space = observation_space(self.worlds)
        self.single_action_space = action_space(self.worlds)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        step = reset(self.worlds, seed, options)
        return step.observations.reshape(self.num_envs, -1), self._info(step)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if self.worlds._flat:
            step = self.worlds.step(self._by_world(actions))
        else:
            step = self.worlds.step([self._by_world(part) for part in split(actions)])
        agents = len(self.worlds.agents)
        return (
            step.observations.reshape(self.num_envs, -1),
            step.rewards.ravel(),
            step.terminated.repeat(agents),
            step.truncated.repeat(agents),
            self._info(step),
        )

    def render(self) -> tuple[Any, ...] | None:
        images = (self.worlds.render(world) for world in range(self.worlds.count))
        return tuple(images) if self.render_mode else None

    def _by_world(self, part: Any) -> NDArray[Any]:
        array = np.asarray(part)
        if array.shape[:1] != (self.num_envs,):
            raise ValueError(f"actions have the shape {array.shape}. Give {self.num_envs} rows.")
        return array.reshape(self.worlds.count, -1, *array.shape[1:])

    def _info(self, step: Step) -> dict[str, Any]:
        masks = step.masks.reshape(self.num_envs, -1).astype(np.int8)
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}


class SingleEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA

    def __init__(self, task: tasks.Task, render_mode: str | None, **options: Any) -> None:
        self.worlds = Worlds(task, 1, **options)
        if len(self.worlds.agents) > 1:
            raise ValueError("this task has several agents. Use parallel_env or vector_env.")
        self.render_mode = known_mode(render_mode)
        self.observation_space = observation_space(self.worlds)
        self.action_space = action_space(self.worlds)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        step = reset(self.worlds, seed, options)
        return step.observations[0, 0], info(self.worlds, 0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        step = self.worlds.step(
            [[action]] if self.worlds._flat else [[[it]] for it in split(action)]
        )
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return step.observations[0, 0], float(step.rewards[0, 0]), *ends, info(self.worlds, 0)

    def render(self) -> Any:
        return self.worlds.render() if self.render_mode else None
