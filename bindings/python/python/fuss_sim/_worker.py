"""A sweep's worker, here or on a node of a cluster, with the measures that are Python functions."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import traceback
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from ._command import LIFELINE, OWN_COMMAND, own_path
from ._native import RunError
from ._runs import Report, read_report

Message: TypeAlias = dict[str, Any]
Done: TypeAlias = tuple[Message, dict[str, bytes]]
"""The worker's reply, and the run's logs by name."""


@dataclass
class Setup:
    functions: Mapping[str, Callable[[Report], float]]
    keeps_logs: bool
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[Path, bytes] = field(default_factory=dict)
    """Those that another host may lack."""
    identity: uuid.UUID = field(default_factory=uuid.uuid4)


class Worker:
    def __init__(self, setup: Setup, brief: Message) -> None:
        self.setup, self.plan = setup, brief["plan"]
        # Ray starts in its copy of the working folder.
        here = Path(brief["here"] if os.path.isdir(brief["here"]) else os.getcwd())
        for path, content in setup.files.items():
            if not (here / path).exists():
                (here / path).parent.mkdir(parents=True, exist_ok=True)
                (here / path).write_bytes(content)
        words, folder = brief["program"] or (OWN_COMMAND, ".")
        variables = {name: it for name, it in os.environ.items() if name != LIFELINE}
        self.socket, theirs = socket.socketpair()
        self.replies = self.socket.makefile("rb")
        self.printed = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self.process = subprocess.Popen(
                [*words, "sweep-worker"],
                cwd=here / folder,
                env=variables | setup.variables | {"PATH": own_path()},
                stdin=theirs.fileno(),
                stdout=self.printed,
                stderr=self.printed,
                process_group=0,
            )
        self._ask(brief | {"here": str(here)})

    def perform(self, job: Message) -> Done:
        """Raises `ConnectionError` if the worker is lost."""
        if not job["folder"]:
            return self._complete(self._ask(job), Path()), {}
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "run")
            reply = self._complete(self._ask(job | {"folder": str(folder)}), folder)
            kept = folder.glob("*") if self.setup.keeps_logs else ()
            return reply, {file.name: file.read_bytes() for file in kept}

    def hang_up(self) -> None:
        """From any thread. The worker ends its run, and then itself."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        self.process.wait()
        for file in (self.replies, self.socket, self.printed):
            file.close()

    def _ask(self, message: Message) -> Message:
        with contextlib.suppress(ConnectionError):
            self.socket.sendall(json.dumps(message).encode() + b"\n")
            if (line := self.replies.readline()).endswith(b"\n"):
                reply = json.loads(line)
                if "refusal" in reply:
                    raise RunError(reply["refusal"])
                return reply if isinstance(reply, dict) else {}
        if "plan" in message and self.process.wait() > 0:
            self.printed.seek(0)
            raise RunError(
                f"a worker could not start:\n{self.printed.read().decode(errors='replace')}"
            )
        raise ConnectionError

    def _complete(self, reply: Message, folder: Path) -> Message:
        """Fills in the measures that are functions."""
        outcome, extras = reply["done"]["outcome"], reply["done"].pop("report")
        if not extras:
            return reply
        files = {block: folder / f"{block.replace('/', '_')}.csv" for block in self.plan["logs"]}
        report = read_report(extras["report"], files, extras["dates"])
        for index, column in enumerate(self.plan["measures"]):
            try:
                if function := self.setup.functions.get(column["name"]):
                    outcome["measures"][index] = repr(float(function(report)))
            except Exception as error:  # noqa: BLE001
                fault = traceback.format_exception_only(error)[-1].strip()
                advice = ". Its report has only the blocks of `log`." * (
                    isinstance(error, KeyError) or not files
                )
                outcome |= {
                    "measures": [],
                    "error": f"the measure `{column['name']}` raised {fault}{advice}",
                }
                break
        return reply
