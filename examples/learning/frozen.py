"""A policy that no longer learns, and needs only NumPy. As a program, it plays self_play.py's game on a server:

python frozen.py WEIGHTS PORT NAME
"""

import sys
from typing import Any

import numpy as np
from fuss_sim import soccer
from numpy.typing import NDArray

ACTIONS = ["run", "intercept", "dribble", "pass", "shoot"]
SPOTS = {1: (-30, 0), 2: (-10, 8), 3: (-2, -2)}
MATCH = {
    "game": "match",
    "parameters": {"server::half_time": 60},
    "players": {
        f"{side}{number}": {"x": sign * x, "y": sign * y}
        for side, sign in [("l", 1), ("r", -1)]
        for number, (x, y) in SPOTS.items()
    },
}


class Frozen:
    """`weights` are each layer's matrix and then its bias."""

    def __init__(self, weights: list[NDArray[Any]]) -> None:
        self.weights, self.random = weights, np.random.default_rng(1)

    def choose(self, observations: NDArray[Any]) -> NDArray[np.int64]:
        values = observations @ self.weights[0].T + self.weights[1]
        for matrix, bias in zip(self.weights[2::2], self.weights[3::2], strict=True):
            values = np.tanh(values) @ matrix.T + bias
        return np.asarray((values + self.random.gumbel(size=values.shape)).argmax(axis=-1))

    def __call__(self, step: soccer.Step) -> NDArray[np.int64]:
        return self.choose(step.observations)


if __name__ == "__main__":
    _, file, port, name = sys.argv
    policy = Frozen(list(np.load(file).values()))
    soccer.play(
        lambda _, observation, __: policy.choose(observation),
        MATCH,
        port=int(port),
        name=name,
        actions=ACTIONS,
        flat=True,
    )
