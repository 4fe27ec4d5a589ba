"""Finding a task, however it is given, and making it fit for JSON."""

import json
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
    """With the text of its team files, so that it needs no other file."""
    if isinstance(task, Mapping):
        return with_teams(dict(plain(task, "the task")), Path())
    if isinstance(task, str) and task in NAMED:
        return NAMED[task]()
    if not (isinstance(task, str | os.PathLike) and Path(task).suffix.lower() == ".toml"):
        raise ValueError(f"there is no task {task!r}. Give one of {list(NAMED)}, or a .toml file.")
    try:
        content = tomllib.loads(Path(task).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{task}: {error}") from None
    return with_teams(dict(plain(content, str(task))), Path(task).parent)


def task_json(task: Task) -> str:
    return json.dumps(task_content(task))


def with_teams(task: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A team is a file's path, or its text if that has several lines."""
    teams = task.get("teams")
    for side, team in teams.items() if isinstance(teams, dict) else ():
        if isinstance(team, str) and "\n" not in team:
            try:
                task["teams"][side] = (folder / team).read_text(encoding="utf-8-sig") + "\n"
            except (OSError, ValueError) as error:
                raise ValueError(f"teams.{side} is {team!r}: {error}. Give a team file.") from None
    return task


def plain(value: Any, source: str, *keys: str) -> Any:
    """A copy without NumPy's types. `keys` lead from the top of the task to `value`."""
    if isinstance(value, Mapping):
        return {key: plain(item, source, *keys, str(key)) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not isinstance(value, list | tuple | str | int | float):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple):
        return [plain(item, source, *keys) for item in value]
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise ValueError(f"{source}: {'.'.join(keys)} is {value!r}. Give a finite number or a text.")
