"""Starting a scenario, and reading its logs."""

from __future__ import annotations

import csv
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ._native import RunError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

StrPath = str | os.PathLike[str]
LEADING_COLUMNS = ("time", "step", "key")


@dataclass(frozen=True, repr=False)
class Log:
    """A block over time: a row for each step in which it was written, or for each row or message."""

    block: str
    columns: Mapping[str, NDArray[Any]]
    """Those of the CSV file that `--log` writes."""

    @property
    def time(self) -> NDArray[np.float64]:
        """In seconds."""
        return self.columns["time"].astype(float)

    @property
    def values(self) -> NDArray[Any]:
        """One for each time. An array's numbers, or a message's fields, are a second dimension."""
        import numpy as np

        names = [name for name in self.columns if name not in LEADING_COLUMNS]
        if not names:
            return np.empty(0)
        if names in ([self.block], ["value"]):
            return self.columns[names[0]]
        return np.column_stack([self.columns[name] for name in names])

    def frame(self) -> pd.DataFrame:
        """Indexed by time. This needs pandas."""
        import pandas as pd

        return pd.DataFrame(dict(self.columns)).set_index("time")

    def __repr__(self) -> str:
        return f"<Log of {self.block}: {len(self.time)} rows, {len(self.columns)} columns>"


@dataclass(frozen=True)
class Result:
    """How a run ended."""

    seed: int
    steps: int
    time: float
    """That of the last step, in seconds."""
    digest: str
    outcome: str
    logs: Mapping[str, Log]

    def frame(self) -> pd.DataFrame:
        """The logged values side by side, each held until it changes. This needs pandas.

        Of a channel's messages at one time, it has the last.
        """
        import pandas as pd

        frames = []
        for block, log in self.logs.items():
            if "key" in log.columns:
                raise ValueError(f"block `{block}` is a table. Use logs[{block!r}].frame() for it.")
            frame = log.frame().drop(columns="step")
            frames.append(frame[~frame.index.duplicated(keep="last")])
        times = sorted({time for frame in frames for time in frame.index})
        held = [frame.reindex(times, method="ffill") for frame in frames]
        return pd.concat(held, axis="columns") if held else pd.DataFrame()


def run(
    scenario: StrPath,
    *,
    log: str | Iterable[str] = (),
    seed: int | None = None,
    steps: int | None = None,
    until: float | str | timedelta | None = None,
    single_process: bool = False,
    run_dir: StrPath | None = None,
    record: StrPath | None = None,
    checkpoint: StrPath | None = None,
    restore: StrPath | None = None,
) -> Result:
    """Runs a scenario to its end, as `fuss run` does with these options. `until` may be seconds.

    Raises `RunError` if it fails. What its modules print goes to `sys.stderr`.
    """
    if isinstance(until, timedelta):
        until = until.total_seconds()
    if not (until is None or isinstance(until, str)):
        until = f"{round(until * 10**9)}ns"
    blocks = list(dict.fromkeys([log] if isinstance(log, str) else log))
    options = {
        "seed": seed,
        "steps": steps,
        "until": until,
        "run-dir": run_dir,
        "record": record,
        "checkpoint": checkpoint,
        "restore": restore,
    }
    with tempfile.TemporaryDirectory() as folder:
        files = {block: Path(folder, f"{index}.csv") for index, block in enumerate(blocks)}
        arguments = [
            f"--{option}={value}" for option, value in options.items() if value is not None
        ]
        arguments += [f"--log={block}={file}" for block, file in files.items()]
        arguments += ["--single-process"] * single_process
        report = launch(["run", "--json", *arguments, "--", os.fspath(scenario)])
        logs = {block: read_log(block, file) for block, file in files.items()}
    return Result(
        report["seed"], report["steps"], report["time"], report["digest"], report["outcome"], logs
    )


def launch(arguments: list[str]) -> Any:
    from .__main__ import OWN_COMMAND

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


def read_log(block: str, path: Path) -> Log:
    csv.field_size_limit(sys.maxsize)
    with path.open(newline="", encoding="utf-8") as file:
        return Log(
            block,
            {
                name.removeprefix("'"): parse_column(cells)
                for name, *cells in zip(*csv.reader(file), strict=True)
            },
        )


def parse_column(cells: list[str]) -> NDArray[Any]:
    import numpy as np

    if cells and set(cells) <= {"true", "false"}:
        return np.array([cell == "true" for cell in cells])
    for kind in (np.int64, np.uint64, np.float64):
        try:
            return np.array([cell or "nan" for cell in cells], dtype=kind)
        except (ValueError, OverflowError):
            continue
    # The apostrophe keeps a spreadsheet from reading the text as a formula or a number.
    return np.array([cell.removeprefix("'") for cell in cells], dtype=object)
