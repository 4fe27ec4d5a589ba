"""Between `fuss sweep` and its workers, so that those can be on a Ray cluster. Each connection stands for
one worker, and closes if that is lost."""

import contextlib
import json
import shutil
import socket
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Lock, Timer
from typing import Any

from ._listener import Listener
from ._worker import Done, Message, Setup, Worker

# Ray keeps its processes after a sweep, so one that has had no run for so many seconds ends its worker.
IDLE = 10
RAY_TRIES = 10


def has_cluster() -> bool:
    return "ray" in sys.modules and sys.modules["ray"].is_initialized()


def cluster_size() -> int | None:
    return (
        max(int(sys.modules["ray"].cluster_resources().get("CPU", 1)), 1) if has_cluster() else None
    )


class Relay(Listener):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setup = setup

    def _serve(self, sweep: socket.socket, /) -> None:
        def send(reply: Message) -> None:
            sweep.sendall(json.dumps(reply).encode() + b"\n")

        with contextlib.suppress(ConnectionError), sweep, sweep.makefile("rb") as lines:
            try:
                brief = json.loads(lines.readline())
                with (self._on_cluster if has_cluster() else self._here)(brief) as perform:
                    for job in map(json.loads, lines):
                        reply, logs = perform(job)
                        if logs:
                            keep(logs, Path(brief["here"], job["folder"]))
                        send(reply)
            except ConnectionError:
                raise
            except Exception as error:  # noqa: BLE001
                send({"refusal": str(error)})

    @contextlib.contextmanager
    def _here(self, brief: Message) -> Iterator[Callable[[Message], Done]]:
        with contextlib.closing(Worker(self.setup, brief)) as worker:
            self.stops[worker] = worker.hang_up
            yield worker.perform

    @contextlib.contextmanager
    def _on_cluster(self, brief: Message) -> Iterator[Callable[[Message], Done]]:
        ray = sys.modules["ray"]
        task, shared = (
            ray.remote(max_retries=RAY_TRIES)(lambda *given: perform_on_node(*given)),
            ray.put((self.setup, brief)),
        )

        def perform(job: Message) -> Any:
            pending = task.remote(shared, job)
            self.stops[shared] = lambda: ray.cancel(pending)
            try:
                return ray.get(pending)
            except ray.exceptions.RayTaskError as error:
                raise error.cause from None
            except ray.exceptions.RayError:
                raise ConnectionError from None
            finally:
                del self.stops[shared]

        yield perform


def keep(logs: dict[str, bytes], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in logs.items():
        (folder / name).write_bytes(content)


class Node:
    """The worker that one of Ray's processes keeps warm between its tasks."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.worker: Worker | None = None
        self.timer = Timer(IDLE, self.rest)

    def perform(self, setup: Setup, brief: Message, job: Message) -> Done:
        self.timer.cancel()
        if self.worker and self.worker.setup.identity != setup.identity:
            self.rest()
        with self.lock:
            worker, self.worker = self.worker or Worker(setup, brief), None
        try:
            done = worker.perform(job)
        except BaseException:
            worker.close()
            raise
        self.worker, self.timer = worker, Timer(IDLE, self.rest)
        self.timer.daemon = True
        self.timer.start()
        return done

    def rest(self) -> None:
        with self.lock:
            worker, self.worker = self.worker, None
        if worker:
            worker.close()


NODE = Node()


def perform_on_node(shared: tuple[Setup, Message], job: Message) -> Done:
    return NODE.perform(*shared, job)
