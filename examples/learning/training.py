"""What the examples share: Stable-Baselines3's PPO on FUSS's worlds, and a plot of its curve."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
from fuss_sim.soccer import Step, Worlds
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

Policy = Callable[[NDArray[np.float32]], NDArray[np.int64]]
Measure = Callable[[Step], NDArray[Any]]


class SharedPolicyEnv(VecEnv):  # type: ignore[misc]
    """Every agent of every world learns one policy. `measure` scores the episodes that end."""

    def __init__(self, worlds: Worlds, measure: Measure) -> None:
        self.worlds, self.measure, self.agents = worlds, measure, len(worlds.agents)
        self.steps = 0
        self.curve: list[tuple[int, float]] = []
        observations = spaces.Box(-np.inf, np.inf, (worlds.observation_size,), np.float32)
        super().__init__(
            worlds.count * self.agents, observations, spaces.Discrete(worlds.action_count)
        )

    def reset(self) -> NDArray[np.float32]:
        return self.worlds.reset(seed=0).observations.reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self.worlds.step(actions.reshape(-1, self.agents))

    def step_wait(self) -> tuple[Any, ...]:
        step = self.worlds.latest
        self.steps += self.num_envs
        self.curve += [(self.steps, score) for score in self.measure(step)[step.ended]]
        last, ended = step.observations.reshape(self.num_envs, -1), step.ended.repeat(self.agents)
        infos = [
            {"terminal_observation": observation, "TimeLimit.truncated": cut} if is_over else {}
            for observation, is_over, cut in zip(
                last, ended, step.truncated.repeat(self.agents), strict=True
            )
        ]
        # This library wants the next episode to begin in the same step.
        fresh = self.worlds.reset(where=step.ended).observations.reshape(self.num_envs, -1)
        return fresh, step.rewards.ravel(), ended, infos

    def get_attr(self, *_: Any) -> list[None]:
        return [None] * self.num_envs

    def _nothing(self, *_: Any) -> None:
        pass

    def env_is_wrapped(self, *_: Any) -> list[bool]:
        return [False] * self.num_envs

    close = set_attr = env_method = _nothing


def learner(worlds: Worlds, measure: Measure, **settings: Any) -> PPO:
    torch.set_num_threads(1)
    return PPO(
        "MlpPolicy",
        SharedPolicyEnv(worlds, measure),
        n_steps=64,
        batch_size=1024,
        n_epochs=4,
        learning_rate=1e-3,
        seed=1,
        device="cpu",
        **settings,
    )


def train(
    worlds: Worlds, measure: Measure, steps: int, name: str, label: str, **settings: Any
) -> PPO:
    """Leaves the policy in NAME.zip, and its curve in NAME.png."""
    model = learner(worlds, measure, **settings)
    model.learn(steps).save(name)
    points = np.array([part.mean(axis=0) for part in np.array_split(np.array(model.env.curve), 60)])
    plt.plot(*points.T)
    plt.gca().set(xlabel="Agents' steps", ylabel=label)
    plt.savefig(f"{name}.png")
    return model


def evaluate(policy: Policy, worlds: Worlds, measure: Measure) -> float:
    """The mean over one episode of each world, on seeds that training did not have."""
    step, scores = worlds.reset(seed=1_000_000), np.full(worlds.count, np.nan)
    while np.isnan(scores).any():
        actions = policy(step.observations.reshape(-1, worlds.observation_size))
        step = worlds.step(actions.reshape(worlds.count, -1))
        scores = np.where(step.ended & np.isnan(scores), measure(step), scores)
    return float(scores.mean())


def policies(model: PPO, action_count: int) -> dict[str, Policy]:
    random = np.random.default_rng(1)
    return {
        "random": lambda observations: random.integers(action_count, size=len(observations)),
        "trained": lambda observations: model.predict(observations)[0],
    }
