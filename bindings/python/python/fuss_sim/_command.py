"""Starting the package's own `fuss` command."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from typing import IO, Any, TypeAlias

from ._native import RunError

StrPath: TypeAlias = str | os.PathLike[str]

# -P keeps a file in the current folder from standing in for one of ours.
OWN_COMMAND = [sys.executable, "-P", "-m", "fuss_sim"]


def start(arguments: Iterable[StrPath], stdout: IO[bytes]) -> subprocess.Popen[str]:
    """Its standard input is a lifeline: a byte there ends its run, and so does our own end."""
    return subprocess.Popen(
        [*OWN_COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        env=os.environ | {"FUSS_LIFELINE": "1"},
    )


def capture(*arguments: StrPath) -> subprocess.CompletedProcess[str]:
    """Shows nothing, and leaves it to the caller to say what a failure is."""
    with tempfile.TemporaryFile() as output:
        with start(arguments, output) as fuss:
            assert fuss.stderr is not None
            messages = fuss.stderr.read()
            fuss.wait()
        output.seek(0)
        printed = output.read().decode(errors="replace")
    return subprocess.CompletedProcess(fuss.args, fuss.returncode, printed, messages)


def launch(*arguments: StrPath) -> Any:
    """Shows its messages as they come, and returns the JSON that it prints."""
    with tempfile.TemporaryFile() as output:
        with start(arguments, output) as fuss:
            assert fuss.stdin is not None
            assert fuss.stderr is not None
            try:
                error = relay(fuss.stderr)
                fuss.wait()
            except BaseException:
                # A notebook's interrupt reaches only this process. A terminal's has reached both,
                # and a second signal would end the run without saving.
                with contextlib.suppress(BrokenPipeError):
                    os.write(fuss.stdin.fileno(), b"\n")
                try:
                    relay(fuss.stderr)
                finally:
                    fuss.terminate()
                raise
        output.seek(0)
        printed = output.read()
    if fuss.returncode != 0:
        unsaved = json.loads(printed).get("unsaved") if printed and not error else None
        raise RunError(error or unsaved or f"the run ended with status {fuss.returncode}")
    return json.loads(printed)


def relay(messages: IO[str]) -> str:
    """Passes them on, since a notebook shows only what goes through `sys.stderr`. Returns the last error."""
    error: list[str] = []
    for line in messages:
        sys.stderr.write(line)
        if line.startswith("error: "):
            error = [line.removeprefix("error: ")]
        elif error:
            error.append(line)
    return "".join(error).rstrip()
