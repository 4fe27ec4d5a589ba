"""Finding a task, however it is given, and making it fit for JSON."""

import math
import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .tasks import Task, half_field_offence, keepaway, match, shoot

NAMED: dict[str, Callable[[], dict[str, Any]]] = {
    make.__name__: make for make in (match, half_field_offence, shoot, keepaway)
}


def task_content(task: Task) -> dict[str, Any]:
    if isinstance(task, Mapping):
        return dict(plain(task, "the task"))
    if isinstance(task, str) and task in NAMED:
        return NAMED[task]()
    if not (isinstance(task, str | os.PathLike) and Path(task).suffix.lower() == ".toml"):
        raise ValueError(f"there is no task {task!r}. Give one of {list(NAMED)}, or a .toml file.")
    try:
        content = tomllib.loads(Path(task).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{task}: {error}") from None
    return dict(plain(content, str(task)))


def plain(value: Any, source: str, *keys: str) -> Any:
    """A copy without NumPy's types. `keys` lead from the top of the task to `value`."""
    if isinstance(value, Mapping):
        return {key: plain(item, source, *keys, str(key)) for key, item in value.items()}
    if not isinstance(value, list | tuple | str | int | float):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple):
        return [plain(item, source, *keys) for item in value]
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise ValueError(f"{source}: {'.'.join(keys)} is {value!r}. Give a finite number or a text.")
