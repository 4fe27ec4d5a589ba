"""A team whose players are written in Python, on the built-in player's beliefs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import _native
from .._command import StrPath
from .._numbers import whole


@dataclass(frozen=True)
class _Thing:
    """The team attacks towards positive x. Lengths are in metres, and speeds in metres a cycle."""

    x: float = 0
    y: float = 0
    vx: float = 0
    vy: float = 0

    def distance_to(self, x: float, y: float) -> float:
        """In metres."""
        return math.hypot(x - self.x, y - self.y)


@dataclass(frozen=True)
class Me(_Thing):
    """A player's own body."""

    body: float = 0
    """The way that it faces, in degrees from x towards y."""
    neck: float = 0
    """From the body to the head."""
    stamina: float = 8000

    def direction_to(self, x: float, y: float) -> float:
        """In degrees from the body, as `kick`, `dash` and `turn` take it."""
        return math.remainder(math.degrees(math.atan2(y - self.y, x - self.x)) - self.body, 360)


@dataclass(frozen=True)
class Ball(_Thing):
    """The ball, as a player believes it to be."""

    confidence: float = 1
    """From 1 while it is seen, down to 0."""


@dataclass(frozen=True)
class Other(_Thing):
    """Another player, as one believes it to be."""

    confidence: float = 1
    number: int | None = None
    """That on its shirt, if that has been made out."""
    is_goalie: bool = False


@dataclass(frozen=True)
class Mind:
    """What one player believes in one cycle, from its own senses and its teammates' calls."""

    me: Me = field(default_factory=Me)
    ball: Ball = field(default_factory=Ball)
    mates: tuple[Other, ...] = ()
    opponents: tuple[Other, ...] = ()
    number: int = 2
    """Its own. Number 1 is the goalie."""
    side: str = "l"
    time: int = 0
    mode: str = "play_on"
    """One of `PLAY_MODES`. A set play is its team's if the name ends with its `side`."""
    lead: int = 0
    """Our goals less theirs."""
    can_kick: bool = False
    is_first_to_ball: bool = False
    """No outfield teammate can get there sooner."""
    offside_line: float = 52.5


def play_team(
    decide: Callable[[Mind], str | None],
    *,
    host: str = "127.0.0.1",
    port: int = 6000,
    name: str = "Newcomers",
    team_file: StrPath | None = None,
) -> None:
    """Joins any server with eleven players and a coach, and plays until that has gone.

    In each cycle `decide` is given each player's `Mind`. It returns the protocol's commands, such as
    "(dash 100)(say go)", or None to do what the built-in player would. The neck, the view, speech and
    attention are automatic in each cycle in which it gives no command for them.
    """

    def ask(me: Any, ball: Any, mates: Any, opponents: Any, *rest: Any) -> str | None:
        ours, theirs = (tuple(Other(*it) for it in team) for team in (mates, opponents))
        commands = decide(Mind(Me(*me), Ball(*ball), ours, theirs, *rest[0], *rest[1]))
        if not isinstance(commands, str | None):
            raise TypeError(
                f"`decide` gave {commands!r}. Give a text such as '(dash 100)', or None."
            )
        return commands

    text = Path(team_file).read_text(encoding="utf-8-sig") if team_file else ""
    server = host, whole(port, range(1, 2**16), "`port`")
    _native.play_soccer_team((str(team_file), text), server, name, ask)
