"""Large arrays between processes: read in place, and never changed under a reader."""

import json
import shutil

import fuss_sim
import numpy as np
import pytest
from fuss_sim import Array, Module, Phase, Scenario, Value

from conftest import ROOT

DTYPES = ["float64", "float32", "int64", "int32", "uint8", "bool"]
GRIDS = [Value(dtype, Array(-1, 300, dtype=dtype)) for dtype in DTYPES]
BLOB, DOUBLES = Value("blob", bytes), Value("doubles", Array())


def grid(step, dtype):
    return ((np.arange(60_000) * step) % 7).astype(dtype).reshape(300, 200).T


class Writer(Module):
    def declare(self, me):
        me.keeps_no_state()
        me.join_phase(Phase.timer("write", 1)).writes(*GRIDS, BLOB, DOUBLES)

    def cycle(self, cycle):
        for block in GRIDS:
            cycle.upload(block, grid(cycle.step, block.name))
        cycle.upload(BLOB, grid(cycle.step, "uint8").tobytes())
        cycle.upload(DOUBLES, grid(cycle.step, float).ravel())


def is_shared(array):
    with open("/proc/self/maps") as maps:
        spans = (line.split()[0].split("-") for line in maps if "memfd:fuss" in line)
        return any(int(start, 16) <= array.ctypes.data < int(end, 16) for start, end in spans)


class Reader(Module):
    def __init__(self):
        self.kept = []

    def declare(self, me):
        me.keeps_no_state()
        me.join_phase(Phase.after("read", "write", 0)).reads(*GRIDS, BLOB, DOUBLES)

    def cycle(self, cycle):
        assert cycle.download(BLOB) == grid(cycle.step, "uint8").tobytes()
        cycle.download(DOUBLES)[:] = -1
        assert np.array_equal(cycle.download(DOUBLES), grid(cycle.step, float).ravel())
        for block in GRIDS:
            array = cycle.download(block)
            with pytest.raises(ValueError, match="read-only"):
                array[0, 0] = 1
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True
            self.kept.append((array[1:], grid(cycle.step, block.name)[1:]))
        if cycle.step == 9:
            assert all(a.dtype == b.dtype and np.array_equal(a, b) for a, b in self.kept)
            cycle.end_run(str(is_shared(self.kept[0][0])))


def test_a_download_is_a_view_that_nobody_can_change():
    scenario = Scenario(seed=1).add("writer", Writer).add("reader", Reader)
    through_memory = fuss_sim.run(scenario)
    over_grpc = fuss_sim.run(scenario, transport="grpc")
    assert (through_memory.outcome, over_grpc.outcome) == ("True", "False")
    assert through_memory.digest == over_grpc.digest


def test_an_edge_that_only_uploads_gets_its_buffers_back(sandbox):
    camera = """
        import fuss_sim
        FRAME = fuss_sim.Value("frame", bytes)
        with fuss_sim.connect() as link:
            link.is_an_edge()
            link.keeps_no_state()
            link.uploads(FRAME)
            link.join_phase(fuss_sim.Phase.timer("film", 1))
            link.next_phase().hold("it films")
            link.answer()
            for _ in range(300):
                link.upload(FRAME, bytes(50_000))
            buffers = open("/proc/self/maps").read().count("memfd:fuss")
            link.release()
            link.next_phase().end_run(str(buffers))
    """
    sandbox.write("camera.py", camera)
    sandbox.write("scenario.toml", "modules.camera.command = 'python3 camera.py'")
    report = json.loads(sandbox.succeeds(sandbox.fuss("run", "scenario.toml", "--json")))
    assert 2 < int(report["outcome"]) < 256


def test_the_million_cars_queue_in_the_road_works_in_every_layout(sandbox):
    for name in ["scenario.toml", "census.py"]:
        shutil.copy(ROOT / "examples/million" / name, sandbox.path)
    run = [ROOT / "target/debug/examples/million", "run", "scenario.toml", "--json", "--steps=40"]
    reports = [
        json.loads(sandbox.succeeds(sandbox.start(*run, "--log=in_road_works", *options)))
        for options in (["--transport=grpc"], ["--single-process"], [])
    ]
    assert reports[0] == reports[1] == reports[2]
    counts = np.loadtxt(sandbox.path / "in_road_works.csv", delimiter=",", skiprows=1)[:, -1]
    assert counts[0] == pytest.approx(100_000, rel=0.01)
    assert np.all(np.diff(counts[10:]) > 0)
