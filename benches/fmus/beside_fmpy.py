"""`beside_fmpy.py FUSS FMU...` runs each FMU on both, and prints the largest difference of any output."""

import csv
import multiprocessing
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import fmpy
import numpy as np

Logs = dict[str, dict[float, Any]]
MOST_STEPS = 5000
PATIENCE_S = 120


def experiment(path: Path) -> tuple[float, float, float]:
    """Its start, stop and step."""
    description = fmpy.read_model_description(path, validate=False)
    given = description.defaultExperiment
    start = round(float(getattr(given, "startTime", None) or 0), 9)
    stop = float(getattr(given, "stopTime", None) or start + 1)
    own_step = getattr(description.coSimulation, "fixedInternalStepSize", None)
    step = round(float(getattr(given, "stepSize", None) or own_step or (stop - start) / 500), 9)
    return start, (start + min(MOST_STEPS, round((stop - start) / step)) * step), step


def on_fmpy(path: Path) -> Logs:
    start, stop, step = experiment(path)
    rows = fmpy.simulate_fmu(
        path,
        validate=False,
        fmi_type="CoSimulation",
        start_time=start,
        stop_time=stop,
        output_interval=step,
    )
    times = [round(float(time), 9) for time in rows["time"]]
    variables = fmpy.read_model_description(path, validate=False).modelVariables
    own = {it.name for it in variables if not getattr(it, "alias", None)}
    names = [it for it in rows.dtype.names[1:] if rows[it].dtype.kind in "biuf" and it in own]
    return {name: dict(zip(times, rows[name], strict=True)) for name in names}


def read_log(file: Path) -> dict[float, Any]:
    with file.open() as lines:
        _, *rows = csv.reader(lines)
    words = {"true": 1.0, "false": 0.0}
    return {float(time): [float(words.get(it, it)) for it in cells] for time, _, *cells in rows}


def on_fuss(fuss: str, path: Path, names: list[str]) -> Logs:
    _, stop, step = experiment(path)
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{index}.csv") for index, name in enumerate(names)}
        block = {name: re.sub(r"[^\w./()\[\],-]", "_", name) for name in names}
        logs = [f"--log={block[name]}={file}" for name, file in files.items()]
        command = [fuss, "run", str(path), f"--until={round(stop * 1e9)}ns", f"--set=step={step}"]
        subprocess.run([*command, *logs], capture_output=True, timeout=PATIENCE_S, check=True)
        return {name: read_log(file) for name, file in files.items()}


def compare(fuss: str, path: Path) -> str:
    try:
        # In a process of its own, which the FMU may crash.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
            theirs = apart.submit(on_fmpy, path).result()
    except Exception as error:  # noqa: BLE001
        return f"FMPy fails: {error}"
    try:
        ours = on_fuss(fuss, path, list(theirs))
    except subprocess.CalledProcessError as error:
        return f"FUSS FAILS: {error.stderr.decode()[-300:]}"
    if lacking := [
        (name, at) for name, log in theirs.items() for at in log if at not in ours[name]
    ]:
        return f"FUSS LACKS {len(lacking)} values, from {lacking[0]}"
    pairs = [(it, ours[name][at]) for name, log in theirs.items() for at, it in log.items()]
    differences = [np.abs(np.ravel(their) - our).max() for their, our in pairs]
    return f"{len(pairs)} values of {len(theirs)} outputs, off by {np.max([0, *differences]):g}"


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(f"{name}: {compare(sys.argv[1], Path(name))}", flush=True)
