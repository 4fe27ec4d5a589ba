"""Plots what `--log temperature --log demand --log heat` left in the current folder.

`python3 plot.py heat-pump.svg`. It needs matplotlib.
"""

import sys

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]
import numpy as np

PANELS = [
    ("temperature", "Air, °C", "building: C, every second"),
    ("demand", "Demand", "thermostat: Rust, every 60 s"),
    ("heat", "Heat, W", "pump: Python, every 10 s and when it has thawed"),
]

# Text stays text, and the same logs give the same file.
plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "heat-pump"})
figure, axes = plt.subplots(len(PANELS), sharex=True, figsize=(8, 5.5), layout="constrained")
for axis, (block, label, writer) in zip(axes, PANELS, strict=True):
    log = np.genfromtxt(f"{block}.csv", delimiter=",", names=True)
    axis.plot(log["time"] / 3600, log[block], linewidth=1.2)
    axis.set_title(writer, loc="left", fontsize="medium")
    axis.set_ylabel(label)
    axis.grid(alpha=0.3)
axes[-1].set_xlabel("Hours")
figure.savefig(sys.argv[1], metadata={"Date": None})
