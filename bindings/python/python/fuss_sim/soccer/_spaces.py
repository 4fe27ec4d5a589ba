"""The worlds' observations, actions and masks in Gymnasium's terms."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._actions import HEAD_CHOICES
from ._worlds import Worlds

# Far beyond anything on a pitch.
BOUND = 1000.0


def observation_space(worlds: Worlds) -> spaces.Box:
    return spaces.Box(-BOUND, BOUND, (worlds.observation_size,), np.float32)


def action_space(worlds: Worlds) -> spaces.Space[Any]:
    form, choice = worlds._form, spaces.Discrete[np.int64](worlds.action_count)
    if form.is_flat:
        return spaces.MultiDiscrete([form.count, *HEAD_CHOICES]) if form.has_head else choice
    head = [spaces.MultiDiscrete(list(HEAD_CHOICES))] * form.has_head
    return spaces.Tuple([choice, spaces.Box(-1, 1, (2,), np.float32), *head])


def sampling_mask(worlds: Worlds, mask: NDArray[Any]) -> Any:
    """One agent's, as `sample` of its action space takes it."""
    form, allowed = worlds._form, mask.astype(np.int8)
    if not form.is_flat:
        return (allowed, None, None)[: 2 + form.has_head]
    return (allowed, *(np.ones(it, np.int8) for it in HEAD_CHOICES)) if form.has_head else allowed


def joined_masks(worlds: Worlds) -> NDArray[np.bool_]:
    """A row for each agent of each world, with the masks of its discrete choices end to end."""
    masks = worlds.latest.masks.reshape(-1, worlds.action_count)
    free = sum(HEAD_CHOICES) * worlds._form.has_head
    return np.pad(masks, ((0, 0), (0, free)), constant_values=True)


class Choices(spaces.MultiDiscrete):
    """Those of all places. Its `sample` also takes the array that `info` has for `action_mask`."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            free = [np.ones(it, np.int8) for it in HEAD_CHOICES]
            mask = tuple(row if self.nvec.ndim == 1 else (row, *free) for row in mask)
        return super().sample(mask, probability)


class Parts(spaces.Tuple):  # type: ignore[type-arg]
    """The same for actions with arguments."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            mask = (tuple(mask), None, None)[: len(self.spaces)]
        return super().sample(mask, probability)


def batched_action_space(worlds: Worlds, places: int) -> spaces.Space[Any]:
    single = action_space(worlds)
    if isinstance(single, spaces.Tuple):
        return Parts([batch_space(part, places) for part in single.spaces])
    sizes = single.nvec if isinstance(single, spaces.MultiDiscrete) else worlds.action_count
    return Choices(np.array([sizes] * places))
