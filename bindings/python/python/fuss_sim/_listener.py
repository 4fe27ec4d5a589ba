"""A socket by which the `fuss` command reaches back into the program that has started it."""

import contextlib
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Self


class Listener:
    """Each connection is served by a thread of its own."""

    def __init__(self) -> None:
        self.stack = contextlib.ExitStack()
        self.threads: list[Thread] = []
        self.stops: dict[object, Callable[[], object]] = {}
        """For each connection, how to end what it is waiting for."""

    def __enter__(self) -> Self:
        # A socket's path must be short, whatever TMPDIR is.
        self.path = Path(self.stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")), "relay")
        self.listener = self.stack.enter_context(socket.socket(socket.AF_UNIX))
        self.listener.bind(str(self.path))
        self.listener.listen(socket.SOMAXCONN)
        self._start(self._accept)
        return self

    def __exit__(self, *_: object) -> None:
        with self.stack:
            self.listener.shutdown(socket.SHUT_RDWR)
            for stop in list(self.stops.values()):
                stop()
            for thread in self.threads:
                thread.join(timeout=2)

    def _serve(self, connection: socket.socket, /) -> None:
        raise NotImplementedError

    def _start(self, work: Callable[..., None], *arguments: object) -> None:
        (thread := Thread(target=work, args=arguments, daemon=True)).start()
        self.threads.append(thread)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self._start(self._serve, self.listener.accept()[0])
