"""The connection of a module that keeps its own loop."""

from __future__ import annotations

import atexit
import sys
import traceback
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any, Self

from . import _native
from ._command import StrPath
from ._cycle import Cycle
from ._declaration import Declaration
from ._parameters import ParameterError, read_parameters


def connect(
    name: str | None = None,
    *,
    kernel: str | None = None,
    run_dir: StrPath | None = None,
    credentials: StrPath | None = None,
) -> Link:
    """Joins a run, waiting for its kernel if need be. A scenario's `command` needs no arguments.

    Otherwise `name` is the module's in the scenario, and the rest are as for `fuss module`.
    """
    try:
        return Link(_native.Member(name, kernel, run_dir, credentials))
    except _native.RunError:
        if _native.Member.is_launched():
            raise SystemExit(1) from None
        raise


class Link(Declaration):
    """Join phases, and then call `next_phase` until it has no more. Use it in a `with` block."""

    name: str
    """The module's name in this run."""
    parameters: dict[str, Any]
    """The module's `parameters` in the scenario, as `tomllib` would give them."""

    def __init__(self, member: _native.Member) -> None:
        super().__init__(member)
        self.name = member.name()
        self._cycle: Cycle | None = None
        self._state_phases: dict[str, Callable[[], None]] = {}
        atexit.register(self._close_at_exit)
        try:
            self.parameters = read_parameters(member.parameters(), member.dates())
        except ParameterError as error:
            self.__exit__(ParameterError, error, None)
            raise

    def saves_state(self, save: Callable[[], bytes], load: Callable[[bytes], object]) -> None:
        """Lets the module be restarted and checkpointed. `next_phase` calls these as needed."""

        def save_now() -> None:
            state = save()
            if not isinstance(state, bytes):
                raise TypeError(
                    f"`save` must return bytes, as pickle.dumps does, not {type(state).__name__}"
                )
            self._member.save_state(state)

        def load_now() -> None:
            if (state := self._member.saved_state()) is not None:
                load(state)

        self._state_phases = {_native.SAVE: save_now, _native.LOAD: load_now}
        for phase in self._state_phases:
            self._member.join_named(phase)

    def next_phase(self) -> Cycle | None:
        """Answers the last phase and waits for the next, or returns None when the run has ended.

        Raises `RunError` if the run has failed.
        """
        self._end_cycle()
        while call := self._member.next_phase():
            if handle := self._state_phases.get(call[0]):
                handle()
            else:
                self._cycle = Cycle(self._member, *call)
                break
        return self._cycle

    def __iter__(self) -> Iterator[Cycle]:
        """The cycles of `next_phase`, until the run ends."""
        return iter(self.next_phase, None)

    def close(self) -> None:
        """Answers the last phase. If the run then calls the module again, that ends the run."""
        self._end_cycle()
        atexit.unregister(self._close_at_exit)
        self._member.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        try:
            is_known = self._close_after(error)
        except _native.Error as ending:
            error, is_known = ending, isinstance(ending, _native.RunError)
            if not (is_known and _native.Member.is_launched()):
                raise
        if is_known and isinstance(error, Exception) and _native.Member.is_launched():
            # The launcher prints the error, once for all modules.
            raise SystemExit(1)

    def _close_after(self, error: BaseException | None) -> bool:
        """Says whether the kernel knows of the error."""
        atexit.unregister(self._close_at_exit)
        if error is None or (isinstance(error, SystemExit) and not error.code):
            self.close()
        elif isinstance(error, KeyboardInterrupt):
            self._member.leave()
        elif isinstance(error, ParameterError):
            return self._member.fail(str(error), error.parameter)
        else:
            trace = "".join(traceback.format_exception(error)).rstrip()
            is_told = self._member.fail(f"it raised an exception:\n{trace}", "")
            return is_told or isinstance(error, _native.RunError)
        return False

    def _close_at_exit(self) -> None:
        """For a program with no `with` block. Python keeps an uncaught exception in `sys`."""
        self._close_after(getattr(sys, "last_value", None))

    def _end_cycle(self) -> None:
        if self._cycle is not None:
            self._cycle._member = None
            self._cycle = None
