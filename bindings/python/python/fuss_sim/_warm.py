"""In a sweep, a module's process is started once. Each later run gets a copy of it as it was just before
it joined, so imports are not repeated, and no run sees what another has changed."""

import atexit
import contextlib
import gc
import io
import os
import random
import socket
import threading
from pathlib import Path
from typing import IO, Any

from . import _native

FILE_TYPES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.FileIO)


def open_files() -> list[IO[Any]]:
    """But for those that are frozen."""
    return [it for it in gc.get_objects() if type(it) in FILE_TYPES]


def flush(files: list[IO[Any]]) -> None:
    for file in files:
        with contextlib.suppress(OSError, ValueError):
            file.flush()


class Start:
    """What of a process a fork does not keep as it was."""

    def __init__(self) -> None:
        self.files = open_files()
        flush(self.files)
        self.chance = random.getstate()
        self.offsets: dict[int, int] = {}
        for file in self.files:
            with contextlib.suppress(OSError, ValueError):
                if not file.writable():
                    self.offsets[file.fileno()] = os.lseek(file.fileno(), 0, os.SEEK_CUR)

    def restore(self) -> None:
        random.setstate(self.chance)
        for descriptor, offset in self.offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)


STARTS: list[Start] = []
"""One, in a process of a sweep."""


def stay_warm() -> None:
    """It returns once for this run, and in a new process for each later one."""
    path = os.environ.pop("FUSS_WARM", None)
    if not path or not is_alone():
        return
    with socket.socket(socket.AF_UNIX) as listener:
        Path(path).unlink(missing_ok=True)
        listener.bind(path)
        listener.listen()
        STARTS.append(start := Start())
        # A collection would write to every object, and each copy would then copy them all.
        gc.freeze()
        # Files that only a frozen object holds would never be closed.
        atexit.register(gc.unfreeze)
        if child := os.fork():
            os.waitpid(child, 0)
            return
        # Out of the first run's group, and no child that its process might wait for.
        os.setsid()
        if os.fork():
            os._exit(0)
        try:
            os.environ["FUSS_KERNEL"] = fork_on_request(listener)
        except BaseException:  # noqa: BLE001
            os._exit(1)
    start.restore()


def is_alone() -> bool:
    """A copy would lack other threads, and would share child processes."""
    with contextlib.suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return False
    return threading.active_count() == 1


def fork_on_request(listener: socket.socket) -> str:
    """It returns only in a copy, with the address of that one's kernel."""
    while True:
        with listener.accept()[0] as launcher:
            kernel = os.fsdecode(launcher.recv(4096)).strip()
            if not (child := os.fork()):
                os.setpgid(0, 0)
                launcher.sendall(b"%d\n" % os.getpid())
                return kernel
            status = os.waitpid(child, 0)[1]
            with contextlib.suppress(OSError):
                launcher.sendall(b"%d\n" % status)


def leave_quickly() -> None:
    """In a sweep, taking the interpreter apart would cost more than many runs do."""
    if STARTS and threading.active_count() == 1:
        atexit.unregister(gc.unfreeze)
        atexit._run_exitfuncs()
        gc.collect()
        flush(STARTS[0].files + open_files())
        _native.exit_now()
