"""A run's hosts on a Ray cluster. Each time that the launcher launches one, Ray places a shell for it on a
living node. The rest is as through ssh."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from . import _hand_over
from ._command import LIFELINE, own_path
from ._listener import Listener

# Enough to keep off a head node that has none, and so little that a lost node's modules fit on another.
CPU_SHARE = 0.01
MOST_BYTES = 1 << 20


@contextlib.contextmanager
def on_nodes(variables: dict[str, str]) -> Iterator[list[str]]:
    """The arguments of `fuss run` for a host on each node."""
    nodes = [it for it in sys.modules["ray"].nodes() if it["Alive"] and it["Resources"].get("CPU")]
    with Launches(variables) as launches:
        words = [sys.executable, "-I", "-S", _hand_over.__file__, launches.path]
        yield [f"--_spread={max(len(nodes), 1)}", *(f"--_launch={word}" for word in words)]


class Shell:
    """An actor. If it dies, its pipes close, and that ends the modules."""

    def __init__(self, variables: dict[str, str]) -> None:
        inherited = {name: it for name, it in os.environ.items() if name != LIFELINE}
        paths = [it["PYTHONPATH"] for it in (variables, inherited) if it.get("PYTHONPATH")]
        self.printed = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            ["sh"],
            env=inherited | {"PATH": own_path(), "PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.printed,
        )

    def write(self, data: bytes) -> None:
        """Nothing is the end."""
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(data)
            self.process.stdin.flush() if data else self.process.stdin.close()

    def read(self) -> bytes:
        assert self.process.stdout
        return os.read(self.process.stdout.fileno(), MOST_BYTES)

    def complaints(self) -> bytes:
        self.printed.seek(0)
        return self.printed.read(MOST_BYTES)


class Launches(Listener):
    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.ray = sys.modules["ray"]
        actor = self.ray.remote(num_cpus=CPU_SHARE, scheduling_strategy="SPREAD", max_concurrency=2)
        self.actor, self.variables = actor(Shell), variables

    def _serve(self, command: socket.socket, /) -> None:
        with contextlib.ExitStack() as stack, contextlib.suppress(OSError, ValueError):
            stack.enter_context(command)
            streams, errors = socket.recv_fds(command, 1, 2)[1]
            link = stack.enter_context(socket.socket(fileno=streams))
            stderr = stack.enter_context(open(errors, "wb", buffering=0))
            shell = self.actor.remote(self.variables)
            stack.callback(self.ray.kill, shell)
            self._start(self._send, link, shell)
            self._start(self._receive, shell, link, stderr, command)
            # Until the launcher kills the command, or the shell has ended.
            command.recv(1)

    def _send(self, link: socket.socket, shell: Any) -> None:
        with contextlib.suppress(OSError, self.ray.exceptions.RayError):
            while data := link.recv(MOST_BYTES):
                self.ray.get(shell.write.remote(data))
            shell.write.remote(b"")

    def _receive(
        self, shell: Any, link: socket.socket, stderr: Any, command: socket.socket
    ) -> None:
        with contextlib.suppress(OSError, ValueError):
            try:
                while data := self.ray.get(shell.read.remote()):
                    link.sendall(data)
                stderr.write(self.ray.get(shell.complaints.remote()))
            except self.ray.exceptions.RayError as error:
                stderr.write(f"error: Ray has lost it ({type(error).__name__})\n".encode())
            finally:
                link.shutdown(socket.SHUT_RDWR)
                command.shutdown(socket.SHUT_RDWR)
