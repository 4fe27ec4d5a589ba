"""Checking the arrays that a caller gives."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked(what: str, given: ArrayLike, shape: tuple[int, ...], dtype: type[Any]) -> NDArray[Any]:
    array = np.asarray(given)
    if array.shape != shape:
        raise ValueError(f"{what} have the shape {array.shape}. Give {shape}.")
    if not np.can_cast(array.dtype, dtype, "same_kind"):
        raise ValueError(f"{what} are of {array.dtype}. Give {np.dtype(dtype)}.")
    return array.astype(dtype, copy=False)
