"""The worlds behind Gymnasium's interfaces."""

import secrets
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _spaces, tasks
from ._step import ENDINGS, Step
from ._task_content import NAMED
from ._worlds import Worlds

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def known_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode is {render_mode!r}. Give 'rgb_array', or use save_episode.")
    return render_mode


def info(worlds: Worlds, agent: int) -> dict[str, Any]:
    """Of the first world."""
    step = worlds.latest
    ending = {"ending": ENDINGS[step.endings[0]]} if step.ended[0] else {}
    return {"action_mask": _spaces.sampling_mask(worlds, step.masks[0, agent]), **ending}


class Resetting:
    """What the environments have in common."""

    worlds: Worlds
    _is_seeded = False

    def _reset(self, seed: Any, options: dict[str, Any] | None) -> Step:
        """The option `state` is one for all worlds, or one for each. `reset_mask` is by place."""
        worlds, (states, where) = self.worlds, map((options or {}).get, ["state", "reset_mask"])
        if where is not None:
            where = np.reshape(where, (worlds.count, -1)).any(axis=1)
        if states is not None and np.ndim(states) == 1:
            states = np.tile(states, (worlds.count, 1))
        if np.ndim(seed) == 1 and len(seed) == worlds.count * len(worlds.agents):
            seed = seed[:: len(worlds.agents)]
        # Drawn only now, so that copies of a new environment do not all play the same episodes.
        first = None if self._is_seeded else secrets.randbits(52)
        step = worlds.reset(first if seed is None else seed, states=states, where=where)
        self._is_seeded = True
        return step


class VectorEnv(Resetting, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Its places go world by world, and within a world agent by agent."""

    def __init__(
        self, task: tasks.Task, count: int, render_mode: str | None, **options: Any
    ) -> None:
        self.worlds = Worlds(task, count, **options)
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = known_mode(render_mode)
        self.num_envs = count * len(self.worlds.agents)
        self.single_observation_space = _spaces.observation_space(self.worlds)
        self.single_action_space = _spaces.action_space(self.worlds)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = _spaces.batched_action_space(self.worlds, self.num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        step = self._reset(seed, options)
        return step.observations.reshape(self.num_envs, -1), self._info(step)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        form, agents = self.worlds._form, len(self.worlds.agents)
        step = self.worlds.step(form.join([self._by_world(it) for it in form.split(actions)]))
        return (
            step.observations.reshape(self.num_envs, -1),
            step.rewards.ravel(),
            step.terminated.repeat(agents),
            step.truncated.repeat(agents),
            self._info(step),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """A row for each place, as `MaskablePPO` takes them."""
        return _spaces.joined_masks(self.worlds)

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each place."""
        images = (self.worlds.render(world) for world in range(self.worlds.count))
        return tuple(it for it in images for _ in self.worlds.agents) if self.render_mode else None

    def _by_world(self, part: Any) -> NDArray[Any]:
        array = np.asarray(part)
        if array.shape[:1] != (self.num_envs,):
            raise ValueError(f"actions have the shape {array.shape}. Give {self.num_envs} rows.")
        return array.reshape(self.worlds.count, -1, *array.shape[1:])

    def _info(self, step: Step) -> dict[str, Any]:
        masks = step.masks.reshape(self.num_envs, -1).astype(np.int8)
        endings = step.endings.repeat(len(self.worlds.agents))
        return {
            "action_mask": masks,
            "_action_mask": np.ones(self.num_envs, bool),
            "ending": np.array(ENDINGS, object)[endings],
            "_ending": endings > 0,
        }


def by_places(
    task: tasks.Task, num_envs: int = 1, render_mode: str | None = None, **options: Any
) -> VectorEnv:
    """For `gymnasium.make_vec`, which counts places and not worlds."""
    agents = len(Worlds(task, **options).agents)
    if num_envs % agents:
        raise ValueError(f"num_envs is {num_envs}. Give a multiple of the task's {agents} agents.")
    return VectorEnv(task, num_envs // agents, render_mode, **options)


class SingleEnv(Resetting, gymnasium.Env[Any, Any]):
    metadata = METADATA

    def __init__(self, task: tasks.Task, render_mode: str | None = None, **options: Any) -> None:
        self.worlds = Worlds(task, 1, **options)
        if len(self.worlds.agents) > 1:
            raise ValueError("this task has several agents. Use parallel_env or vector_env.")
        self.render_mode = known_mode(render_mode)
        self.observation_space = _spaces.observation_space(self.worlds)
        self.action_space = _spaces.action_space(self.worlds)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        return self._reset(seed, options).observations[0, 0], info(self.worlds, 0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        form = self.worlds._form
        step = self.worlds.step(form.join([[[part]] for part in form.split(action)]))
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return step.observations[0, 0], float(step.rewards[0, 0]), *ends, info(self.worlds, 0)

    def action_masks(self) -> NDArray[np.bool_]:
        """As `MaskablePPO` takes it."""
        return _spaces.joined_masks(self.worlds).ravel()

    def render(self) -> Any:
        return self.worlds.render() if self.render_mode else None


def register() -> None:
    single, vector = f"{__name__}:SingleEnv", f"{__name__}:by_places"
    for task in NAMED:
        name = task.title().replace("_", "")
        gymnasium.register(
            f"fuss/{name}-v0", single, vector_entry_point=vector, kwargs={"task": task}
        )
