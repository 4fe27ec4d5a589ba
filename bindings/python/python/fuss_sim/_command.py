"""Starting the package's own `fuss` command."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, TypeAlias

from ._native import RunError

StrPath: TypeAlias = str | os.PathLike[str]

# -P keeps a file in the current folder from standing in for one of ours.
OWN_COMMAND = [sys.executable, "-P", "-m", "fuss_sim"]
LIFELINE = "FUSS_LIFELINE"


def own_path() -> str:
    """So that a scenario's `python` is this one, also where its environment is not activated."""
    return os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


def start(
    arguments: Iterable[StrPath], stdout: IO[bytes], lifeline: int, variables: Mapping[str, str]
) -> subprocess.Popen[str]:
    """Its standard input is a lifeline: a byte there ends its run, and so does our own end."""
    return subprocess.Popen(
        [*OWN_COMMAND, *arguments],
        stdin=lifeline,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        env={**os.environ, **variables},
    )


def capture(*arguments: StrPath) -> subprocess.CompletedProcess[str]:
    """Shows nothing, and leaves it to the caller to say what a failure is."""
    with tempfile.TemporaryFile() as output:
        with start(arguments, output, subprocess.PIPE, {LIFELINE: "1"}) as fuss:
            assert fuss.stderr is not None
            messages = fuss.stderr.read()
            fuss.wait()
        output.seek(0)
        printed = output.read().decode(errors="replace")
    return subprocess.CompletedProcess(fuss.args, fuss.returncode, printed, messages)


class Launch:
    """A `fuss` command that sends news over its lifeline. All that follows from its news and messages is
    done on the caller's thread, since a notebook shows only what goes through `sys.stderr` there."""

    def __init__(self, take_news: Callable[[dict[str, Any]], None]) -> None:
        self.take_news = take_news
        self.tasks: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self.error: list[str] = []
        self.open_streams = 0
        self.progress = ""

    def run(self, arguments: Iterable[StrPath], variables: Mapping[str, str]) -> Any:
        """Returns the JSON that it prints."""
        ours, theirs = socket.socketpair()
        with ours, tempfile.TemporaryFile() as output:
            with theirs:
                fuss = start(arguments, output, theirs.fileno(), {LIFELINE: "two-way", **variables})
            with fuss:
                self._follow(fuss, ours)
            output.seek(0)
            printed = output.read()
        if fuss.returncode != 0:
            error = "".join(self.error).rstrip()
            unsaved = json.loads(printed).get("unsaved") if printed and not error else None
            raise RunError(error or unsaved or f"the run ended with status {fuss.returncode}")
        return json.loads(printed)

    def show_progress(self, line: str) -> None:
        """It takes the place of the last. An empty one clears that."""
        if line or self.progress:
            sys.stderr.write(f"\r{line:{len(self.progress)}}" + ("" if line else "\r"))
            sys.stderr.flush()
        self.progress = line

    def _follow(self, fuss: subprocess.Popen[str], lifeline: socket.socket) -> None:
        assert fuss.stderr is not None
        self._read(fuss.stderr, self._relay)
        self._read(lifeline.makefile(encoding="utf-8"), lambda it: self.take_news(json.loads(it)))
        try:
            self._work()
            fuss.wait()
        except BaseException:
            # A notebook's interrupt reaches only this process. A terminal's has reached both,
            # and a second signal would end the run without saving.
            with contextlib.suppress(OSError):
                lifeline.sendall(b"\n")
            try:
                self._work()
            finally:
                fuss.terminate()
            raise
        finally:
            self.show_progress("")

    def _read(self, lines: IO[str], take: Callable[[str], None]) -> None:
        def close() -> None:
            self.open_streams -= 1

        def read() -> None:
            with contextlib.suppress(OSError, ValueError), lines:
                for line in lines:
                    self.tasks.put(partial(take, line))
            self.tasks.put(close)

        self.open_streams += 1
        Thread(target=read, daemon=True).start()

    def _work(self) -> None:
        while self.open_streams:
            self.tasks.get()()

    def _relay(self, line: str) -> None:
        self.show_progress("")
        sys.stderr.write(line)
        if line.startswith("error: "):
            self.error = [line.removeprefix("error: ")]
        elif self.error:
            self.error.append(line)
