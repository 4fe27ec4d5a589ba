"""Starting the package's own `fuss` command."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from typing import IO, Any, TypeAlias

from ._native import RunError

StrPath: TypeAlias = str | os.PathLike[str]

# -P keeps a file in the current folder from standing in for one of ours.
OWN_COMMAND = [sys.executable, "-P", "-m", "fuss_sim"]


def capture(*arguments: StrPath) -> subprocess.CompletedProcess[str]:
    """Shows nothing, and leaves it to the caller to say what a failure is."""
    return subprocess.run([*OWN_COMMAND, *arguments], capture_output=True, text=True, check=False)


def launch(*arguments: StrPath) -> Any:
    """Shows its messages as they come, and returns the JSON that it prints."""
    with tempfile.TemporaryFile() as output:
        command = [*OWN_COMMAND, *arguments]
        with subprocess.Popen(
            command, stdout=output, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as fuss:
            assert fuss.stderr is not None
            try:
                error = relay(fuss.stderr)
            except BaseException:
                # A notebook's interrupt reaches only this process.
                fuss.send_signal(signal.SIGINT)
                relay(fuss.stderr)
                raise
        if fuss.returncode != 0:
            raise RunError(error or f"the run ended with status {fuss.returncode}")
        output.seek(0)
        return json.load(output)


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
