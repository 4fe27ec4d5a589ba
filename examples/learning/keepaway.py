"""Three keepers learn one policy, over the built-in skills, to keep the ball from two takers."""

from typing import Any

from fuss_sim.soccer import STATE_COLUMNS, Step, Worlds
from numpy.typing import NDArray
from training import evaluate, policies, train


def seconds(step: Step) -> NDArray[Any]:
    return step.states[:, STATE_COLUMNS.index("time")] / 10


def reward(_: Step, after: Step) -> NDArray[Any]:
    return after.rewards - after.terminated[:, None]


def make(count: int) -> Worlds:
    return Worlds(
        "keepaway", count, observations="noisy", actions="skills", flat=True, reward=reward
    )


if __name__ == "__main__":
    model = train(
        make(48), seconds, 2_000_000, "keepaway", "Seconds for which the ball is kept", gamma=0.97
    )
    test = make(500)
    for name, policy in policies(model, test.action_count).items():
        print(
            f"{name}: keeps the ball for {evaluate(policy, test, seconds):.1f} s, over 500 episodes"
        )
