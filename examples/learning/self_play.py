"""Three against three, with noisy senses: one policy learns by playing against its own earlier selves.

It leaves its first and last weights in first.npz and last.npz, for frozen.py.
"""

from typing import Any

import numpy as np
from frozen import ACTIONS, MATCH, Frozen
from fuss_sim.soccer import STATE_COLUMNS, Step, Worlds
from numpy.typing import NDArray
from stable_baselines3 import PPO
from training import evaluate, learner

GENERATIONS, STEPS = 30, 200_000
ANYWHERE = {"x": [-45, 45], "y": [-25, 25]}
PRACTICE = {
    "game": "match",
    "mode": "play_on",
    "cycles": 300,
    "ball": ANYWHERE,
    "players": dict.fromkeys(MATCH["players"], ANYWHERE),
}


def place(step: Step, name: str) -> NDArray[Any]:
    return step.states[:, [STATE_COLUMNS.index(f"{name}.{axis}") for axis in "xy"]]


def lead(step: Step) -> NDArray[Any]:
    ours, theirs = (step.states[:, STATE_COLUMNS.index(f"{it}_score")] for it in ("left", "right"))
    return np.asarray(ours - theirs)


def way_to_go(step: Step) -> NDArray[Any]:
    """For each agent: the ball's to the goal, and some of its own to the ball."""
    ball = place(step, "ball")
    to_ball = [np.linalg.norm(place(step, it) - ball, axis=1) for it in ("l1", "l2", "l3")]
    return np.asarray(
        np.linalg.norm(ball - (52.5, 0), axis=1)[:, None] + 0.3 * np.stack(to_ball, axis=1)
    )


def reward(before: Step, after: Step) -> NDArray[Any]:
    progress = way_to_go(before) - way_to_go(after)
    # A jump is the referee's doing.
    return np.asarray(0.03 * np.where(abs(progress) < 4, progress, 0) + after.rewards)


def make(task: dict[str, Any], count: int, opponent: Frozen) -> Worlds:
    return Worlds(
        task,
        count,
        observations="noisy",
        actions=ACTIONS,
        flat=True,
        reward=reward,
        opponent=opponent,
    )


def freeze(model: PPO) -> Frozen:
    layers = [
        *model.policy.mlp_extractor.policy_net.parameters(),
        *model.policy.action_net.parameters(),
    ]
    return Frozen([it.detach().numpy().copy() for it in layers])


def main() -> None:
    worlds, random = make(PRACTICE, 64, Frozen([])), np.random.default_rng(1)
    model = learner(worlds, lead, gamma=0.98)
    selves = [freeze(model)]
    for generation in range(GENERATIONS):
        # Mostly its latest self, but also older ones, so that it does not forget how to beat them.
        worlds.opponent = selves[-1 if random.random() < 0.7 else random.integers(len(selves))]
        selves.append(freeze(model.learn(STEPS, reset_num_timesteps=False)))
        print(f"generation {generation + 1} of {GENERATIONS}", flush=True)
    first, last = selves[0], selves[-1]
    np.savez("first.npz", *first.weights)
    np.savez("last.npz", *last.weights)
    for name, earlier in [("first", first), ("tenth", selves[10])]:
        matches = make(MATCH, 200, earlier)
        won, goals = (
            evaluate(last.choose, matches, it) for it in (lambda step: lead(step) > 0, lead)
        )
        print(
            f"The last beats the {name} in {won:.1%} of 200 matches, by {goals:.2f} goals a match."
        )


if __name__ == "__main__":
    main()
