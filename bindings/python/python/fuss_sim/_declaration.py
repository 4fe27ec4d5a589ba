"""What a module tells the kernel of itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, Self

from . import _native
from ._blocks import Block, Channel, Table, not_a_block
from ._command import StrPath
from ._numbers import I32, nanoseconds, whole


class Phase:
    """A phase to join. Modules that give a place for the same phase must agree on it.

    >>> step = Phase.timer("step", 0.1)
    >>> check = Phase.after("check", "step", tightness=50)
    """

    SETUP = _native.SETUP
    """The name of the phase that runs once, before the first step."""
    RESTORE = _native.RESTORE
    """The name of the phase that runs in its place when a run is restored."""

    def __init__(self, join: Callable[[Declaration], int]) -> None:
        self._join, self._name = join, ""
        self._follows: str | None = None

    @classmethod
    def _of(cls, name: str, join: Callable[[Declaration], int], follows: str | None = None) -> Self:
        phase = cls(join)
        phase._name, phase._follows = name, follows
        return phase

    @classmethod
    def named(cls, name: str) -> Self:
        """A phase whose place another module gives, or `SETUP` or `RESTORE`."""
        return cls._of(name, lambda me: me._member.join_named(name))

    @classmethod
    def timer(
        cls,
        name: str,
        interval: float | timedelta,
        *,
        offset: float | timedelta = 0,
        priority: int = 0,
    ) -> Self:
        """Fires at `offset`, and then every `interval`. Numbers are seconds of virtual time.

        Of timers that fall due together, the highest `priority` goes first, and ties go by name.
        """
        times = (
            nanoseconds(interval, f"phase `{name}`: `interval`"),
            nanoseconds(offset, f"phase `{name}`: `offset`"),
        )
        priority = whole(priority, I32, f"phase `{name}`: `priority`")
        return cls._of(name, lambda me: me._member.join_timer(name, *times, priority))

    @classmethod
    def event(cls, name: str, *, priority: int = 0) -> Self:
        """Fires at time zero, and then whenever a member is due. Only those members are called.

        A member is due at the time of its `wake_at`, and when a block that it `wakes_on` has news.
        """
        priority = whole(priority, I32, f"phase `{name}`: `priority`")
        return cls._of(name, lambda me: me._member.join_event(name, priority))

    @classmethod
    def before(cls, name: str, mother: str, tightness: int) -> Self:
        """Runs before `mother`. Larger `tightness` is closer to it."""
        return cls._adjunct(name, mother, tightness, after=False)

    @classmethod
    def after(cls, name: str, mother: str, tightness: int) -> Self:
        """Runs after `mother`. Larger `tightness` is closer to it."""
        return cls._adjunct(name, mother, tightness, after=True)

    @classmethod
    def request(cls, name: str, channel: Channel[Any]) -> Self:
        """Runs between steps, once for each message on `channel`."""
        return cls._of(name, lambda me: me._member.join_request(name, me._declared(channel)))

    @classmethod
    def _adjunct(cls, name: str, mother: str, tightness: int, *, after: bool) -> Self:
        tightness = whole(tightness, I32, f"phase `{name}`: `tightness`")
        return cls._of(
            name,
            lambda me: me._member.join_adjunct(name, mother, after, tightness),
            mother if after else None,
        )


class Declaration:
    """The phases that a module joins, and the blocks that it uses."""

    def __init__(self, member: _native.Member) -> None:
        self._member = member
        self._keeps_no_state = False
        self._units: dict[str, str] = {}
        self._memberships: list[tuple[Phase, Membership]] = []

    @property
    def name(self) -> str:
        """The module's name in the run or, while one declares itself, that of the instance."""
        return self._member.name()

    @property
    def seed(self) -> int:
        """While declaring, the seed with which the run began. `Random` makes chance of it."""
        return self._member.seed()

    def join_phase(self, phase: Phase) -> Membership:
        """Makes the module a member of `phase`."""
        if not isinstance(phase, Phase):
            raise TypeError(f"expected a Phase, such as Phase.timer('tick', 1), not {phase!r}")
        self._memberships.append((phase, membership := Membership(self, phase._join(self))))
        return membership

    def input_file(self, path: StrPath) -> None:
        """Says that the module reads this file, so that a replay or a restore names a change to it."""
        self._member.input_file(path)

    def keeps_no_state(self) -> None:
        """Says that all that must last is in blocks, so that the module can simply be restarted."""
        self._member.keeps_no_state()
        self._keeps_no_state = True

    def handles_rounds(self) -> None:
        """Says that in a loop, the module undoes the last round whenever `Cycle.round` is not 0."""
        self._member.handles_rounds()

    def takes_any_interval(self) -> None:
        """Says that the module advances by `Cycle.interval`, so that a coupling may choose its steps."""
        self._member.takes_any_interval()

    def is_an_edge(self) -> None:
        """Says that the module faces the outside, so that a replay uses its recorded writes."""
        self._member.is_an_edge()

    def _declared(self, block: Block[Any]) -> _native.Block:
        if not isinstance(block, Block):
            raise not_a_block(block)
        descriptors = block._codec._descriptors
        self._member.declare_block(block._handle, block._unit, block._transient, descriptors)
        self._units[block.name] = block._unit
        return block._handle


class Membership:
    """What a module does in one phase."""

    def __init__(self, declaration: Declaration, phase: int) -> None:
        self._declared = declaration._declared
        self._member = declaration._member
        self._phase = phase
        self._blocks: dict[str, set[str]] = {"reads": set(), "writes": set(), "wakes_on": set()}

    def reads(self, *blocks: Block[Any]) -> Self:
        """The module may download these in this phase."""
        return self._each("reads", blocks)

    def reads_rows(self, table: Table[Any], keys: Iterable[int] | Iterable[str]) -> Self:
        """Like `reads`, but the module gets only these rows, in all its phases."""
        if not isinstance(table, Table):
            raise not_a_block(table, "a Table")
        self._member.wants_rows(self._declared(table), [table._key(key) for key in keys])
        return self.reads(table)

    def writes(self, *blocks: Block[Any]) -> Self:
        """The module may upload these in this phase."""
        return self._each("writes", blocks)

    def updates(self, *blocks: Block[Any]) -> Self:
        """Both `reads` and `writes`."""
        return self.reads(*blocks).writes(*blocks)

    def wakes_on(self, *channels: Block[Any]) -> Self:
        """Reads these, and waits for news: a channel's message, or a change to a value or a table.

        In an event phase, news makes the module due. In any other, it is skipped while there is none.
        """
        return self._each("wakes_on", channels)

    def observes(self) -> Self:
        """The phase does not wait for the module, which therefore cannot write in it."""
        self._member.observes(self._phase)
        return self

    def _each(self, use: str, blocks: Iterable[Block[Any]]) -> Self:
        for block in blocks:
            getattr(self._member, use)(self._phase, self._declared(block))
            self._blocks[use].add(block.name)
        return self
