"""Plays ten matches, trains the built-in team's ball-error network on them, and writes its weights.

    python experiments/ball_error.py [FUSS]

It needs pandas and scikit-learn. Build `fuss` again afterwards, since the weights are part of it.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPRegressor

WEIGHTS = Path(__file__).parent.parent / "modules/soccer/team/ball-error.json"
SEEDS = range(1, 11)
# Metres to an input of 1, as in the team's `ball_error.rs`.
SCALE = 50.0
INPUTS = ["ball.x", "ball.y", "me.x", "me.y", "distance"]
ERRORS = ["error.x", "error.y"]


def read_log(folder: Path, block: str, fields: list[str]) -> pd.DataFrame:
    def short(column: str) -> str:
        return column.removeprefix(f"{block}.")

    log = pd.read_csv(folder / f"{block}.csv", usecols=lambda column: short(column) in fields)
    return log.rename(columns=short)


def collect(fuss: str, seed: int) -> pd.DataFrame:
    """What each player believed in open play, beside the truth, as if it attacked to the right."""
    with tempfile.TemporaryDirectory() as name:
        options = f"--seed {seed} --single-process --disclose=1 --steps 6000"
        logs = "--log soccer.thoughts --log soccer.world"
        command = [fuss, "soccer", "match", "--run-dir", name, *options.split(), *logs.split()]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        beliefs = read_log(Path(name), "soccer.thoughts", ["step", "key", *INPUTS[:4]])
        fields = ["step", "mode.name", "ball.pos.x", "ball.pos.y"]
        truth = read_log(Path(name), "soccer.world", fields)
    rows = beliefs.merge(truth[truth["mode.name"] == "play_on"], on="step")
    for axis in "xy":
        rows[f"error.{axis}"] = rows[f"ball.pos.{axis}"] - rows[f"ball.{axis}"]
    rows.loc[rows["key"] >= 11, INPUTS[:4] + ERRORS] *= -1
    rows["distance"] = np.hypot(rows["ball.x"] - rows["me.x"], rows["ball.y"] - rows["me.y"])
    return rows.assign(seed=seed, is_goalie=rows["key"] % 11 == 0).query("distance > 0.1")


def train(rows: pd.DataFrame) -> MLPRegressor:
    """The network gives a share of the distance. The weights make its loss the error in metres."""
    inputs = rows[INPUTS].to_numpy() / SCALE
    distance = inputs[:, 4]
    network = MLPRegressor(hidden_layer_sizes=[100], batch_size=2048, random_state=1)
    for _ in range(8):
        network.partial_fit(inputs, rows[ERRORS].to_numpy() / distance[:, None], distance**2)
    return network


def predict(network: MLPRegressor, rows: pd.DataFrame) -> NDArray[np.float64]:
    inputs = rows[INPUTS].to_numpy() / SCALE
    return np.asarray(network.predict(inputs) * inputs[:, 4:])


def validate(rows: pd.DataFrame) -> None:
    """Each two matches are held out in turn."""
    rows = rows.assign(before=(rows[ERRORS] ** 2).sum(axis=1), after=0.0)
    for learn, test in GroupKFold(5).split(rows, groups=rows["seed"]):
        left = rows.iloc[test][ERRORS] - predict(train(rows.iloc[learn]), rows.iloc[test])
        rows.loc[rows.index[test], "after"] = (left**2).sum(axis=1)
    for who, part in [("goalies", rows[rows["is_goalie"]]), ("all players", rows)]:
        before, after = part["before"].mean(), part["after"].mean()
        by_match = part.groupby("seed")[["before", "after"]].mean()
        cuts = 1 - by_match["after"] / by_match["before"]
        print(
            f"{who}: mean squared error {before:.3f} m² before and {after:.3f} m² after,"
            f" a cut of {1 - after / before:.1%} (by match, {cuts.min():.1%} to {cuts.max():.1%})"
        )


def save(network: MLPRegressor, sample: pd.DataFrame) -> None:
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    first, last = (np.vstack(layer).round(6).tolist() for layer in layers)
    check = [*sample[INPUTS[:4]].iloc[0], *predict(network, sample)[0]]
    content = {"first": first, "last": last, "sample": check}
    WEIGHTS.write_text(json.dumps(content).replace("], ", "],\n") + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuss", nargs="?", default="fuss", help="the command to play with")
    fuss = parser.parse_args().fuss
    rows = pd.concat([collect(fuss, seed) for seed in SEEDS], ignore_index=True)
    validate(rows)
    save(train(rows), rows.head(1))


if __name__ == "__main__":
    main()
