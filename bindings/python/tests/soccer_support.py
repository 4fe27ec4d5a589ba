"""What the tests of the environments share."""

import socket
from dataclasses import astuple

import numpy as np
from fuss_sim.soccer import STATE_COLUMNS

column = STATE_COLUMNS.index


def random_actions(worlds, random):
    shape = (worlds.count, len(worlds.agents))
    return random.integers(0, len(worlds.kinds), shape), random.uniform(-1, 1, (*shape, 2))


def always(worlds, kind):
    shape = (worlds.count, len(worlds.agents))
    return np.full(shape, worlds.kinds.index(kind)), np.zeros((*shape, 2))


def same(one, other):
    return all(map(np.array_equal, astuple(one), astuple(other)))


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
