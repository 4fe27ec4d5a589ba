"""A global state as an image."""

import numpy as np
from numpy.typing import NDArray

from ._state import OF_MATCH, PLAYERS

_PIXELS_PER_METRE = 6
_Y, _X = np.ogrid[-38 : 38 : 1 / _PIXELS_PER_METRE, -56 : 56 : 1 / _PIXELS_PER_METRE]
_GRASS, _WHITE, _BLUE, _ORANGE = (29, 77, 51), (255, 255, 255), (86, 180, 233), (230, 159, 0)


def draw(state: NDArray[np.float64]) -> NDArray[np.uint8]:
    image = np.full((_Y.size, _X.size, 3), _GRASS, np.uint8)
    # Half of each box's width and height, around a point on the long axis.
    for x, width, height in [(0, 52.5, 34), (0, 0, 34), (44.25, 8.25, 20.16), (53.5, 1, 7.01)]:
        image[abs(np.maximum(abs(abs(_X) - x) - width, abs(_Y) - height)) < 0.13] = _WHITE

    def disc(x: float, y: float, radius: float, colour: tuple[int, int, int]) -> None:
        image[(_X - x) ** 2 + (_Y - y) ** 2 < radius**2] = colour

    players = state[len(OF_MATCH) :].reshape(len(PLAYERS), -1)
    for name, (on_pitch, x, y, _, _, body, *_) in zip(PLAYERS, players, strict=True):
        if on_pitch:
            disc(x, y, 1.1, _BLUE if name[0] == "l" else _ORANGE)
            disc(x + 0.7 * np.cos(body), y + 0.7 * np.sin(body), 0.35, (0, 0, 0))
    disc(state[OF_MATCH.index("ball.x")], state[OF_MATCH.index("ball.y")], 0.5, _WHITE)
    return image
