"""Which parameter matters how much, by SALib. It needs `pip install salib`."""

import sys
from math import pi
from pathlib import Path

import fuss_sim
import pandas as pd
from SALib.analyze.sobol import analyze
from SALib.sample.sobol import sample

NAMES = ["f.x1", "f.x2", "f.x3"]
PROBLEM = {"num_vars": 3, "names": NAMES, "bounds": [[-pi, pi]] * 3}
# Each takes five runs. With 1,024, the indices are within 0.01 of 0.314, 0.442 and 0.
SAMPLES = int(sys.argv[1]) if sys.argv[1:] else 1024

cases = pd.DataFrame(sample(PROBLEM, SAMPLES, calc_second_order=False, seed=1), columns=NAMES)
runs = fuss_sim.sweep(Path(__file__).with_name("scenario.toml"), design=cases, measure="y")
indices = analyze(PROBLEM, runs["y"].to_numpy(), calc_second_order=False, seed=1)
for name, index in zip(NAMES, indices["S1"], strict=True):
    print(f"{name} explains {index:.3f} of the variance by itself")
