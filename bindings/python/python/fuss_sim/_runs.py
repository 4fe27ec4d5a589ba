"""Running a scenario to its end."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from ._command import StrPath, launch
from ._extras import extra
from ._logs import Log, read_log
from ._numbers import nanoseconds

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Report:
    """How a run ended."""

    seed: int
    """The seed that repeats the run."""
    steps: int
    """The number of steps completed."""
    time: float
    """The virtual time of the last step, in seconds."""
    digest: str
    """A hash of the final state."""
    outcome: str
    """Why the run ended."""
    logs: Mapping[str, Log]
    """Those that `log` asked for, by block."""
    history: str | None = None
    """A hash of the state after every step, if `history` asked for it."""
    lost_input: Mapping[str, int] = field(default_factory=dict)
    """The edges and optional modules that were lost with some of their input, each with the step."""

    def frame(self) -> pd.DataFrame:
        """The logged values side by side, each held until it changes. This needs pandas.

        Of a channel's messages at one time, it has the last.
        """
        with extra("frames"):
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
    history: bool = False,
) -> Report:
    """Runs a scenario to its end, as `fuss run` does with these options. `until` may be seconds.

    Raises `RunError` if it fails. What its modules print goes to `sys.stderr`.
    """
    if not (until is None or isinstance(until, str)):
        until = f"{nanoseconds(until, '`until`')}ns"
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
        arguments += ["--single-process"] * single_process + ["--history"] * history
        report = launch("run", "--json", *arguments, "--", scenario)
        logs = {block: read_log(block, file) for block, file in files.items()}
    known = {key: report[key] for key in Report.__dataclass_fields__ if key in report}
    return Report(**known, logs=logs)
