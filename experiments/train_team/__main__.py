"""Improves the built-in team by self-play, and rewrites its team file and its judgement.

    python experiments/train_team --rounds 20 --seed 100000

In each match, each team has every dial turned a step up or down at random, so that no two play in
the same style. After a round, the dials move towards what has won, and the judgement learns from
what came of the choices with the ball. It needs Cargo, NumPy, PyTorch and tomlkit.
"""

import argparse
import json
import os
import subprocess
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import torch
from dials import DIALS, turned
from judgement import Judgement
from lessons import Lessons

ROOT = Path(__file__).resolve().parents[2]
TEAM = ROOT / "modules/soccer/team/team.toml"
WEIGHTS = ROOT / "modules/soccer/team/judgement.json"
# The judgement learns from so many of the latest rounds.
ROUNDS_KEPT = 8
# Each round has a match with teams of each of these sizes too, as drills and learning tasks do.
SMALL_SIDES = [(2, 0), (2, 1), (2, 2), (3, 2), (4, 4), (6, 6)]
# The most steps by which a dial moves after a round.
LARGEST_MOVE = 0.7

Sizes = tuple[int, int]


def build() -> str:
    """Gives the program that plays a match. The weights are compiled into it."""
    command = "cargo build --release -p fuss-soccer-arena --example spar --quiet"
    arguments = [*command.split(), "--message-format=json-render-diagnostics"]
    built = subprocess.run(arguments, cwd=ROOT, check=True, stdout=subprocess.PIPE)
    programs = (json.loads(line).get("executable") for line in built.stdout.splitlines())
    return str(next(filter(None, programs)))


def spar(program: str, seed: int, sizes: Sizes, teams: list[str]) -> list[Lessons]:
    command = [program, str(seed), str(sizes[0]), teams[0], str(sizes[1]), teams[1]]
    match = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [Lessons.of(match, side) for side in range(2)]


def play_round(first_seed: int, sizes: list[Sizes], turns: np.ndarray) -> list[list[Lessons]]:
    """`turns` are by match, side and dial."""
    play, team = partial(spar, build()), TEAM.read_text()
    pairs = [[turned(team, side) for side in match] for match in turns]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(play, count(first_seed), sizes, pairs))


def slopes(matches: list[list[Lessons]], turns: np.ndarray, judgement: Judgement) -> np.ndarray:
    """The goals that a step of each dial gains. Chances count too, since they are less noisy."""
    merits = np.array(
        [[(it.goals + judgement.expected_goals(it)) / 2 for it in match] for match in matches]
    )
    balances, differences = merits[:, 0] - merits[:, 1], turns[:, 0] - turns[:, 1]
    return np.asarray(balances @ differences / (2 * len(matches)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--matches", type=int, default=70, help="in each round")
    parser.add_argument("--seed", type=int, default=100_000, help="that of the first match")
    parser.add_argument("--rate", type=float, default=0.4, help="steps for a slope of one goal")
    parser.add_argument("--afresh", action="store_true", help="begin with an untrained judgement")
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    torch.manual_seed(options.seed)
    judgement = Judgement() if options.afresh else Judgement.read(WEIGHTS.read_text())
    WEIGHTS.write_text(judgement.text())
    full, sizes = options.matches, [(11, 11)] * options.matches + SMALL_SIDES
    kept: deque[Lessons] = deque(maxlen=2 * len(sizes) * ROUNDS_KEPT)
    for number in range(options.rounds):
        turns = random.choice([-1.0, 1.0], (len(sizes), 2, len(DIALS)))
        matches = play_round(options.seed + number * len(sizes), sizes, turns)
        moves = options.rate * slopes(matches[:full], turns[:full], judgement)
        TEAM.write_text(turned(TEAM.read_text(), moves.clip(-LARGEST_MOVE, LARGEST_MOVE)))
        kept.extend(side for match in matches for side in match)
        judgement.learn(Lessons.joined(list(kept)))
        WEIGHTS.write_text(judgement.text())
        goals = np.mean([side.goals for match in matches[:full] for side in match])
        print(f"round {number + 1}: {goals:.2f} goals for each team in a match", flush=True)


if __name__ == "__main__":
    main()
