"""Learns to get to the ball and score, from noisy senses and with the protocol's own commands."""

from typing import Any

import numpy as np
from fuss_sim.soccer import STATE_COLUMNS, Step, Worlds
from numpy.typing import NDArray
from training import evaluate, policies, train

BALL, PLAYER = ([STATE_COLUMNS.index(f"{it}.{axis}") for axis in "xy"] for it in ("ball", "l2"))


def way_to_go(step: Step) -> NDArray[Any]:
    """The ball's to the goal, and half of the player's to the ball."""
    ball, player = step.states[:, BALL], step.states[:, PLAYER]
    return np.asarray(
        np.linalg.norm(ball - (52.5, 0), axis=1) + np.linalg.norm(player - ball, axis=1) / 2
    )


def reward(before: Step, after: Step) -> NDArray[Any]:
    # When the ball goes out, the referee moves it.
    progress = np.where(after.terminated, 0, way_to_go(before) - way_to_go(after))
    return np.asarray(0.1 * progress[:, None] + 3 * after.rewards)


def has_scored(step: Step) -> NDArray[Any]:
    return step.states[:, STATE_COLUMNS.index("left_score")]


def make(count: int) -> Worlds:
    return Worlds("shoot", count, observations="noisy", flat=True, reward=reward)


if __name__ == "__main__":
    model = train(
        make(128), has_scored, 1_000_000, "shoot", "Share of episodes with a goal", gamma=0.97
    )
    test = make(1000)
    for name, policy in policies(model, test.action_count).items():
        print(f"{name}: scores in {evaluate(policy, test, has_scored):.1%} of 1,000 episodes")
