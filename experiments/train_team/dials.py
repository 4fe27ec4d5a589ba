"""The numbers of the team file that are tuned, each with a step that makes a difference."""

from collections.abc import Iterable
from typing import Any

import tomlkit

# The step of each number that turns with it, by its path in the file.
Dial = dict[str, float]

STYLE = {
    "daring": 0.5,
    "shooting": 0.6,
    "passing": 0.05,
    "shielding": 0.03,
    "directness": 0.15,
    "haste": 0.04,
    "roaming": 2.5,
    "pressing": 3.0,
    "tackling": 0.15,
    "marks_behind": 1.0,
    "marks_in_lane": 0.6,
    "stamina_reserve": 0.1,
    "goalie_depth": 1.0,
}
ROLE = {"follows.0": 0.08, "follows.1": 0.1, "range.0": 2.0, "range.1": 2.0, "marks_within": 3.0}
HOME_STEP = 3.0
# Those of the 4-3-3 who mirror each other, the one at negative y first.
TWINS = [[2, 3], [4, 5], [6], [7, 8], [9, 10], [11]]


def home(number: int, axis: int) -> str:
    return f"formations.4-3-3.{number}.home.{axis}"


DIALS: list[Dial] = [
    *({f"style.{name}": step} for name, step in STYLE.items()),
    *(
        {f"roles.{role}.{key}": step}
        for role in ["back", "anchor", "half", "forward"]
        for key, step in ROLE.items()
    ),
    *({f"roles.{role}.advances": HOME_STEP} for role in ["anchor", "half", "forward"]),
    *({home(number, 0): HOME_STEP for number in twins} for twins in TWINS),
    *(
        {home(twins[0], 1): -HOME_STEP / 2, home(twins[1], 1): HOME_STEP / 2}
        for twins in TWINS
        if len(twins) == 2
    ),
]


def turned(team_file: str, turns: Iterable[float]) -> str:
    """With each dial turned by so many steps."""
    document = tomlkit.parse(team_file)
    for dial, turn in zip(DIALS, turns, strict=True):
        for path, step in dial.items():
            *tables, last = path.split(".")
            holder: Any = document
            for table in tables:
                holder = holder[table]
            key = int(last) if isinstance(holder, list) else last
            holder[key] = round(float(holder[key] + step * turn), 1 if abs(step) > 1 else 3)
    return str(tomlkit.dumps(document))
