"""A module's view of one phase."""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypeVar, overload

from . import _native
from ._blocks import Block, Channel, Table, Value, not_a_block
from ._numbers import U64, Time, nanoseconds, seconds, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Doubles = NDArray[np.float64]

T = TypeVar("T")


class Cycle:
    """One phase. Downloads show memory as it stood when it began, and uploads commit when it ends."""

    __slots__ = ("_member", "_time_ns", "phase", "round", "seed", "step")

    phase: str
    """The name of the phase."""
    step: int
    """The number of steps that were completed before this one."""
    seed: int
    """The run's seed."""
    round: int
    """In a loop, how many rounds have gone before this one. Otherwise 0."""

    def __init__(
        self, member: _native.Member, phase: str, step: int, time_ns: int, seed: int, round: int
    ) -> None:
        self._member: _native.Member | None = member
        self.phase, self.step, self._time_ns, self.seed = phase, step, time_ns, seed
        self.round = round

    @property
    def time(self) -> float:
        """The virtual time, in seconds."""
        return self._time_ns / 10**9

    def random(self, purpose: str, entity: int = 0) -> _native.Random:
        """The random numbers of this virtual time, for one purpose and one entity."""
        return _native.Random(self.seed, purpose, whole(entity, U64, "`entity`"), self._time_ns)

    @overload
    def download(self, block: Value[T]) -> T: ...
    @overload
    def download(self, block: Table[T]) -> Mapping[int, T]: ...
    @overload
    def download(self, block: Channel[T]) -> list[T]: ...
    def download(self, block: Block[Any]) -> Any:
        """Reads a value, a table's rows, or the messages that are new on a channel."""
        if isinstance(block, Value):
            return block._codec._decode(self._open().value(block._shape), block.name)
        if isinstance(block, Channel):
            return [
                block._codec._decode(one, block.name) for one in self._open().messages(block._shape)
            ]
        if isinstance(block, Table):
            return Rows(self, block)
        raise not_a_block(block)

    @overload
    def upload(
        self, block: Value[float] | Channel[float], item: SupportsFloat, *, after: Time = 0
    ) -> None: ...
    @overload
    def upload(
        self, block: Value[int] | Channel[int], item: SupportsIndex, *, after: Time = 0
    ) -> None: ...
    @overload
    def upload(
        self, block: Value[bool] | Channel[bool], item: bool | np.bool_, *, after: Time = 0
    ) -> None: ...
    @overload
    def upload(
        self, block: Value[Doubles] | Channel[Doubles], item: ArrayLike, *, after: Time = 0
    ) -> None: ...
    @overload
    def upload(self, block: Value[T] | Channel[T], item: T, *, after: Time = 0) -> None: ...
    @overload
    def upload(self, block: Table[T], item: tuple[int, T]) -> None: ...
    def upload(self, block: Block[Any], item: Any, *, after: Time = 0) -> None:
        """Replaces a value, sets a table's row from `(key, row)`, or sends a message on a channel.

        A message may arrive `after` some virtual time. Numbers are seconds.
        """
        key = after_ns = 0
        if isinstance(block, Table):
            if not (isinstance(item, tuple) and len(item) == 2):
                raise TypeError(f"block `{block.name}` is a table, and takes a pair (key, row)")
            key, item = block._key(item[0]), item[1]
        elif not isinstance(block, Block):
            raise not_a_block(block)
        if after != 0:
            after_ns = nanoseconds(after, f"block `{block.name}`: `after`")
            if not isinstance(block, Channel):
                raise TypeError(
                    f"block `{block.name}` is no channel, and only a message can be sent with "
                    "`after`. To delay all writes to it, name it under [delays] in the scenario."
                )
        self._open().upload(block._shape, key, block._codec._encode(item, block.name), after_ns)

    def remove(self, table: Table[Any], key: int) -> None:
        """Removes a table's row, if it is there."""
        if not isinstance(table, Table):
            raise not_a_block(table, "a Table")
        self._open().upload(table._shape, table._key(key), None, 0)

    def wake_at(self, time: Time) -> None:
        """Makes the module due in this event phase at a virtual time. Numbers are seconds.

        From any other phase, it is for the module's only event phase. It replaces an earlier
        request, and `math.inf` means never.
        """
        self._open().wake_at(seconds(time, "the time to wake at"), self.time)

    def wake_in(self, wait: Time) -> None:
        """The same for a time that is `wait` from now."""
        self._open().wake_in(seconds(wait, "the time to wake in"))

    def ask_for_another_round(self) -> None:
        """Keeps the module's loop from settling with this round."""
        self._open().ask_for_another_round()

    def end_run(self, outcome: str) -> None:
        """Ends the run after this step. Of several outcomes in one phase, the last counts."""
        self._open().end_run(outcome)

    def _open(self) -> _native.Member:
        if self._member is None:
            raise RuntimeError(
                f"phase `{self.phase}` of step {self.step} is over. Use the latest cycle."
            )
        return self._member


class Rows(Mapping[int, T]):
    """A table during one phase. Only the rows that are asked for are decoded."""

    def __init__(self, cycle: Cycle, table: Table[T]) -> None:
        self._cycle = cycle
        self._table = table
        # So that a table that is not declared is named here, and not at its first use.
        cycle._open().row(table._shape, 0)

    def __getitem__(self, key: int) -> T:
        is_key = isinstance(key, numbers.Integral) and int(key) in U64
        row = self._cycle._open().row(self._table._shape, int(key)) if is_key else None
        if row is None:
            raise KeyError(f"block `{self._table.name}` has no row {key!r}")
        return self._table._codec._decode(row, self._table.name)

    def __iter__(self) -> Iterator[int]:
        return iter(self._cycle._open().keys(self._table._shape))

    def __len__(self) -> int:
        return len(self._cycle._open().keys(self._table._shape))
