"""With `single_process`, a scenario's Python classes run in the interpreter that has started it.

Their code runs on the caller's thread, one at a time, so that a breakpoint stops all. Each has a thread
only to wait for the kernel in.
"""

from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Thread

from . import _native
from ._link import Call, Link
from ._module import Host, Module

Post = Callable[[Callable[[], object]], None]


class Guest:
    def __init__(self, name: str, kernel: str, post: Post) -> None:
        self.link = Link(_native.Member.guest(name, kernel))
        self.post = post
        self.goes_on: SimpleQueue[bool] = SimpleQueue()
        self.error: BaseException | None = None
        Thread(target=self._wait_for_phases, daemon=True).start()

    def start(self, find_class: Callable[[], type[Module]]) -> None:
        def declare() -> None:
            self.host = Host(find_class(), self.link)

        self._do(declare)

    def _wait_for_phases(self) -> None:
        while self.goes_on.get():
            try:
                call = self.link._member.next_phase()
            except _native.Error:
                # The launcher says why.
                call = None
            except (RuntimeError, TypeError) as error:
                return self.post(partial(self._end, error))
            if call is None:
                return self.post(partial(self._end, None))
            self.post(partial(self._do, partial(self._serve, call)))
        return None

    def _serve(self, call: Call) -> None:
        if cycle := self.link._open(call):
            self.host.work(cycle)
            self.link._end_cycle()

    def _do(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._end(error)
            if not isinstance(error, Exception):
                raise
        else:
            self.goes_on.put(True)

    def _end(self, error: BaseException | None) -> None:
        self.error = error
        self.goes_on.put(False)
        self.link._close_after(error)
