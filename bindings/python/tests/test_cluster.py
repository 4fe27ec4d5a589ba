"""Sweeps, batches and rollouts, here and on a Ray cluster of two nodes on this machine."""

import os
import secrets
import signal
from pathlib import Path

import fuss_sim
import numpy as np
import pytest
from fuss_sim import cluster

from conftest import thermostat_in

BATCH = ["server::half_time=10"]


@pytest.fixture
def start_cluster(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    # Ray reads this as it is imported, and then keeps to loopback on any system.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray.cluster_utils

    nodes = ray.cluster_utils.Cluster()

    def start():
        for _ in range(2):
            nodes.add_node(num_cpus=1, object_store_memory=100 << 20)
        ray.init(address=nodes.address)

    yield start
    ray.shutdown()
    nodes.shutdown()


def test_a_cluster_gives_the_local_results_though_workers_die(start_cluster, tmp_path):
    here, deaths = os.getpid(), tmp_path / "deaths"
    deaths.mkdir()
    thermostat = thermostat_in(tmp_path)

    def policy(step):
        if os.getpid() != here and step.states[0, 0] == 5 and not (deaths / "one").exists():
            (deaths / "one").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return (step.observations[..., 0] * 1e4).astype(int) % 17

    def last_heat(report):
        if os.getpid() != here and report.seed == 3 and not (deaths / "sweep").exists():
            (deaths / "sweep").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return report.frame().iloc[-1].max()

    def sweep(name):
        options = {"seeds": 5, "seed": 1, "until": "10min", "log": "heat", "measure": last_heat}
        vary = {"heater.on_below": [10, 19]}
        fuss_sim.sweep(thermostat, vary=vary, run_dir=tmp_path / name, **options)
        return {
            it.relative_to(tmp_path / name): it.read_text()
            for it in (tmp_path / name).rglob("*.csv")
        }

    def play(name):
        episodes = cluster.rollouts(policy, "keepaway", range(70), actions="skills", flat=True)
        summary = cluster.batch(*BATCH, matches=6, seed=1, run_dir=tmp_path / name)
        outcomes = sorted((tmp_path / name).glob("*/outcome.json"))
        return episodes, summary, [*map(Path.read_text, outcomes)]

    local, table = play("local"), sweep("table")
    start_cluster()
    spread = play("spread")
    assert sweep("spread table") == table
    assert len(table) == 12
    assert len(list(deaths.iterdir())) == 2
    assert spread[1:] == local[1:]
    assert len(set(local[2])) == 6
    for one, other in zip(local[0], spread[0], strict=True):
        assert np.array_equal(one.observations, other.observations)
        assert len(one.observations) == len(one.actions) + 1 == len(other.rewards) + 1
