"""Runs, sweeps, batches and rollouts, here and on a Ray cluster of two nodes on this machine."""

import os
import secrets
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fuss_sim
import numpy as np
import pytest
from fuss_sim import cluster

from conftest import eventually, thermostat_in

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
        return nodes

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


def test_a_run_is_the_local_one_though_a_node_dies(start_cluster, tmp_path, capsys):
    class Walker(fuss_sim.Module):
        """Away from its test, it leaves its process's id under its node's, and waits in one step until it may go on."""

        def declare(self, me):
            me.keeps_no_state()
            self.place = fuss_sim.Value("place", float)
            me.join_phase(fuss_sim.Phase.timer("walk", 1)).updates(self.place)

        def cycle(self, cycle):
            if "RAY_JOB_ID" in os.environ and cycle.step == 20:
                (tmp_path / f"raylet-{os.environ['RAY_RAYLET_PID']}").write_text(str(os.getpid()))
                while not (tmp_path / "go").exists():
                    time.sleep(0.01)
            cycle.upload(self.place, cycle.download(self.place) + cycle.random("walk").normal(0, 1))

    scenario = fuss_sim.Scenario(seed=1, steps=40)
    for name in ("ann", "bob"):
        scenario.add(name, Walker, blocks={"place": name})
    local = cluster.run(scenario, history=True)
    nodes = start_cluster()
    with ThreadPoolExecutor() as pool:
        spread = pool.submit(cluster.run, scenario, history=True)
        try:
            eventually(
                lambda: (
                    sum(map(bool, map(Path.read_text, tmp_path.glob("raylet-*")))) == 2
                    or spread.done()
                )
            )
            (node,) = nodes.worker_nodes
            module = (
                tmp_path / f"raylet-{node.all_processes['raylet'][0].process.pid}"
            ).read_text()
            nodes.remove_node(node, allow_graceful=False)
            eventually(lambda: not Path(f"/proc/{module}/exe").exists())
        finally:
            (tmp_path / "go").touch()
        assert spread.result() == local
    assert len(list(tmp_path.glob("raylet-*"))) == 2
    assert "was lost with host" in capsys.readouterr().err
