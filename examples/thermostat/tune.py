"""Lets Optuna find the thermostat's settings. It needs `pip install optuna pandas`."""

from pathlib import Path

import fuss_sim
import optuna
import pandas as pd

SCENARIO = Path(__file__).with_name("scenario.toml")
SPACE = {"heater.on_below": (15, 22), "heater.off_above": (18, 25), "heater.power": (0.1, 1)}


def discomfort(report: fuss_sim.Report) -> float:
    """The mean distance from 21 °C, and a tenth of a degree for each time that the heater starts."""
    room = report.frame()
    return float((room.temperature - 21).abs().mean() + 0.1 * (room.heat.diff() > 0).sum())


study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
for _ in range(10):
    trials = [study.ask() for _ in range(8)]
    cases = pd.DataFrame(
        {it: trial.suggest_float(it, *SPACE[it]) for it in SPACE} for trial in trials
    )
    runs = fuss_sim.sweep(SCENARIO, design=cases, log=["temperature", "heat"], measure=discomfort)
    for trial, cost in zip(trials, runs.discomfort, strict=True):
        study.tell(trial, cost)
print(f"discomfort {study.best_value:.2f} with {study.best_params}")
