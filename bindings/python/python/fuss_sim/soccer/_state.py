"""The layout of the global state, and a picture of it."""

import numpy as np
from numpy.typing import NDArray

from .. import _native

_PLAYERS = [f"{side}{number}" for side in "lr" for number in range(1, 12)]
_OF_MATCH = ["time", "mode", "left_score", "right_score", "ball.x", "ball.y", "ball.vx", "ball.vy"]
_OF_PLAYER = ["on_pitch", "x", "y", "vx", "vy", "body", "neck", "stamina", "kicked"]

STATE_COLUMNS = (*_OF_MATCH, *(f"{name}.{part}" for name in _PLAYERS for part in _OF_PLAYER))
"""What each number of a global state is, in metres, cycles and radians."""
PLAY_MODES = ("", *_native.PLAY_MODES)
"""The referee's name for each value of the column `mode`."""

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

    players = state[len(_OF_MATCH) :].reshape(len(_PLAYERS), -1)
    for name, (on_pitch, x, y, _, _, body, *_) in zip(_PLAYERS, players, strict=True):
        if on_pitch:
            disc(x, y, 1.1, _BLUE if name[0] == "l" else _ORANGE)
            disc(x + 0.7 * np.cos(body), y + 0.7 * np.sin(body), 0.35, (0, 0, 0))
    disc(state[_OF_MATCH.index("ball.x")], state[_OF_MATCH.index("ball.y")], 0.5, _WHITE)
    return image
