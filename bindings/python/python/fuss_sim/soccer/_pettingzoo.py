"""One world behind PettingZoo's parallel interface."""

from typing import Any

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium import spaces
from numpy.typing import NDArray

from . import _gymnasium, _spaces, tasks
from ._state import STATE_COLUMNS
from ._worlds import Worlds


class ParallelEnv(_gymnasium.Resetting, pettingzoo.ParallelEnv):  # type: ignore[misc]
    metadata = _gymnasium.METADATA | {"name": "fuss_soccer_v0"}

    def __init__(self, task: tasks.Task, render_mode: str | None, **options: Any) -> None:
        self.worlds = worlds = Worlds(task, 1, **options)
        self.render_mode = _gymnasium.known_mode(render_mode)
        self.possible_agents, self.agents = list(worlds.agents), list(worlds.agents)
        self.observation_spaces = {it: _spaces.observation_space(worlds) for it in self.agents}
        self.action_spaces = {it: _spaces.action_space(worlds) for it in self.agents}
        self.state_space = spaces.Box(-np.inf, np.inf, (len(STATE_COLUMNS),), np.float64)

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        step = self._reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._by_agent(step.observations[0]), self._infos()

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        """An agent that is given no action takes the first kind, which in either set is to wait."""
        if not self.agents:
            raise ValueError("the episode has ended. Call reset().")
        if unknown := [agent for agent in actions if agent not in self.agents]:
            raise ValueError(f"there is no agent {unknown[0]!r}. The agents are {self.agents}.")
        form = self.worlds._form
        given = [form.split(actions.get(agent, form.idle())) for agent in self.agents]
        step = self.worlds.step(form.join([[part] for part in zip(*given, strict=True)]))
        ends = [dict.fromkeys(self.agents, bool(it[0])) for it in (step.terminated, step.truncated)]
        self.agents = [] if step.ended[0] else self.agents
        rewards = self._by_agent(step.rewards[0].tolist())
        return self._by_agent(step.observations[0]), rewards, *ends, self._infos()

    def state(self) -> NDArray[np.float64]:
        return np.array(self.worlds.latest.states[0])

    def render(self) -> NDArray[np.uint8] | None:
        return self.worlds.render() if self.render_mode else None

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))

    def _infos(self) -> dict[str, Any]:
        agents = range(len(self.possible_agents))
        return self._by_agent(_gymnasium.info(self.worlds, agent) for agent in agents)
