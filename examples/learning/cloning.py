"""Learns from game logs which kind of command a team's players give, and tries that on other matches.

    python cloning.py LOG.rcg ...

Each log has its .rcl beside it. The last quarter of them are kept for the test.
"""

import sys

import numpy as np
import torch
from fuss_sim.soccer import COMMANDS, read_demonstrations
from torch import Tensor, nn

BATCH, EPOCHS, WIDTH = 512, 4, 256


def examples(logs: list[str]) -> tuple[Tensor, Tensor]:
    """The observations and kinds of both teams, but not of those who are down."""
    observations, kinds = [], []
    for log in logs:
        shown = read_demonstrations(log, layout="full")
        can_act = shown.masks[..., COMMANDS.index("dash")]
        observations.append(shown.observations[can_act])
        kinds.append(shown.actions[0][can_act])
    return torch.from_numpy(np.concatenate(observations)), torch.from_numpy(np.concatenate(kinds))


def clone(observations: Tensor, kinds: Tensor) -> nn.Module:
    size = observations.shape[1]
    layers = [nn.Linear(size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()]
    policy = nn.Sequential(nn.BatchNorm1d(size), *layers, nn.Linear(WIDTH, len(COMMANDS)))
    optimiser = torch.optim.Adam(policy.parameters())
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(kinds)).tensor_split(len(kinds) // BATCH + 1):
            optimiser.zero_grad()
            nn.functional.cross_entropy(policy(observations[batch]), kinds[batch]).backward()
            optimiser.step()
    return policy.eval().requires_grad_(False)


def main(logs: list[str]) -> None:
    if len(logs) < 2:
        sys.exit(__doc__)
    torch.manual_seed(1)
    cut = len(logs) * 3 // 4
    policy, (observations, kinds) = clone(*examples(logs[:cut])), examples(logs[cut:])
    is_right, counts = policy(observations).argmax(dim=1) == kinds, kinds.bincount()
    print(
        f"Of {len(kinds):,} commands in {len(logs) - cut} other matches, it has the kind of {is_right.float().mean():.1%}."
    )
    for kind in counts.nonzero().flatten():
        share, found = counts[kind] / len(kinds), is_right[kinds == kind].float().mean()
        print(f"{COMMANDS[kind]:>7}: {share:6.1%} of all, of which it foresees {found:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
