"""`set=` and `sweep`, with warm workers."""

import math
import os
import signal
from pathlib import Path

import fuss_sim
import pandas as pd
import pytest
from fuss_sim import Module, Phase, RunError, Scenario, Value

from conftest import BIN, ROOT, eventually, thermostat_in

MODEL = """
    import os, random, time
    from fuss_sim import Module, Phase, Value

    with open("imports", "a") as file:
        file.write("x")
    random.seed(1)
    SEEN, LINES, NOTES = [], open(__file__), open("notes", "a")
    LEVEL, LEAK = Value("level", float), Value("leak", float)

    class Tank(Module):
        def __init__(self, area: float = 1.0, fate: str = ""):
            self.area, self.fate = area, fate

        def declare(self, me):
            me.keeps_no_state()
            me.join_phase(Phase.timer("fill", 1)).updates(LEVEL).writes(LEAK)

        def cycle(self, cycle):
            if self.fate == "waits" and not os.path.exists("go"):
                with open("waiting", "w") as file:
                    file.write(str(os.getpid()))
                time.sleep(60)
            if cycle.step == 0:
                SEEN.append(NOTES.write("x"))
                cycle.upload(LEAK, len(SEEN) + random.random() + len(LINES.read()))
            inflow = cycle.random("inflow").uniform(0.5, 1.5)
            cycle.upload(LEVEL, cycle.download(LEVEL) + inflow / self.area)

    if __name__ == "__main__":
        Tank.main()
"""
STARTS = ["python = 'tank:Tank'", "command = 'python3 tank.py'"]


@pytest.fixture
def tank(sandbox, monkeypatch):
    monkeypatch.chdir(sandbox.path)
    sandbox.write("tank.py", MODEL)
    sandbox.write("tank.toml", f"until = '3s'\n[modules.tank]\n{STARTS[0]}")
    return "tank.toml"


@pytest.mark.parametrize("start", STARTS)
def test_a_model_is_imported_once_and_no_run_sees_another(sandbox, tank, start):
    sandbox.write(tank, f"until = '3s'\n[modules.tank]\n{start}")
    table = fuss_sim.sweep(tank, vary={"tank.area": [1.0, 2.0]}, seeds=3, measure=["leak"], jobs=1)
    assert Path("imports").read_text() == "x"
    assert Path("notes").read_text() == "x" * 6
    assert list(table.columns) == ["tank.area", "seed", "leak", "digest", "error", "run"]
    assert table.leak.nunique() == 1
    assert table.digest[5] == fuss_sim.run(tank, set={"tank.area": 2.0}, seed=3).digest


def test_functions_measure_the_report_and_a_frame_is_a_design(tank):
    def peak(report):
        return report.logs["level"].values.max()

    design = pd.DataFrame({"tank.area": [4, 0.1 + 0.2, 1e-7], "tank.fate": ["007", "NA", "a,'b\""]})
    measures = {"own": peak, "built in": "max(level)", "seed twice": lambda report: 2 * report.seed}
    table = fuss_sim.sweep(tank, design=design, measure=measures, log="level", run_dir="s", seed=4)
    assert table[design.columns].values.tolist() == design.values.tolist()
    assert table["own"].tolist() == table["built in"].tolist()
    assert table["seed twice"].tolist() == [8] * 3
    assert Path("s/runs/c3-s4/level.csv").read_text().count("\n") == 4
    with pytest.raises(RunError, match="differs in its design"):
        fuss_sim.sweep(
            tank, design=design[::-1], measure=measures, log="level", run_dir="s", seed=4
        )
    with pytest.raises(RunError, match=r"`peak` raised KeyError.*only the blocks of `log`"):
        fuss_sim.sweep(tank, seeds=9, measure=peak)


def test_failures_are_rows_and_the_worker_goes_on(tank):
    design = pd.DataFrame({"tank.area": [1.0, 0.0, 1.0, 1.0], "tank.fate": ["", "", "waits", ""]})
    with pytest.warns(UserWarning, match="2 of the runs have failed"):
        table = fuss_sim.sweep(tank, design=design, measure="level", timeout=4, jobs=1)
    assert "ZeroDivisionError" in table.error[1]
    assert "longer than" in table.error[2]
    assert table.error.isna().tolist() == table.level.notna().tolist() == [True, False, False, True]
    assert not Path("/proc", Path("waiting").read_text(), "cwd").exists()
    with pytest.raises(RunError, match=r"tank.aera=1: .*Did you mean `area`"):
        fuss_sim.sweep(tank, vary={"tank.aera": [1]})


def test_a_killed_module_changes_no_row(sandbox, tank):
    options = [
        "sweep",
        tank,
        "--vary=tank.fate=a,waits",
        "--measure=level",
        "--jobs=1",
        "--run-dir",
    ]
    sweep = sandbox.fuss(*options, "killed")
    pid = int(eventually(lambda: Path("waiting").exists() and Path("waiting").read_text()))
    Path("go").touch()
    os.kill(pid, signal.SIGKILL)
    sandbox.succeeds(sweep)
    sandbox.succeeds(sandbox.fuss(*options, "whole"))
    assert Path("killed/results.csv").read_text() == Path("whole/results.csv").read_text()


def test_a_built_scenario_is_swept_and_a_changed_class_is_noticed(tank, capsys):
    def sweep(offset, seeds):
        class Source(Module):
            shift = offset

            def __init__(self, gains):
                self.gains = gains

            def declare(self, me):
                me.join_phase(Phase.event("say")).writes(Value("y", float))

            def cycle(self, cycle):
                cycle.upload(Value("y", float), sum(self.gains.values()) + self.shift)

        scenario, gains = Scenario().add("source", Source), [{"a": 1, "b c": 2}, {"a": 5}]
        return fuss_sim.sweep(
            scenario, vary={"source.gains": gains}, measure="y", seeds=seeds, run_dir="s"
        )

    assert sweep(0, 1).y.tolist() == [3, 5]
    assert sweep(0, 2).y.tolist() == [3, 3, 5, 5]
    assert "has changed" not in capsys.readouterr().err
    sweep(1, 2)
    assert "Source has changed since the sweep began" in capsys.readouterr().err


def test_salib_finds_the_indices_that_it_finds_for_its_own_ishigami_function(sandbox):
    from SALib import ProblemSpec
    from SALib.test_functions import Ishigami

    example = sandbox.start(BIN / "python", ROOT / "examples/sensitivity/indices.py", "64")
    indices = [float(line.split()[2]) for line in sandbox.succeeds(example).splitlines()]
    own = ProblemSpec({"names": list("abc"), "bounds": [[-math.pi, math.pi]] * 3})
    own.sample_sobol(64, calc_second_order=False, seed=1).evaluate(Ishigami.evaluate)
    assert indices == pytest.approx(
        own.analyze_sobol(calc_second_order=False).analysis["S1"], abs=1e-3
    )


def test_optuna_tunes_the_thermostat(sandbox):
    scenario = thermostat_in(sandbox.path)
    sandbox.write("tune.py", (ROOT / "examples/thermostat/tune.py").read_text())
    best = float(sandbox.succeeds(sandbox.start(BIN / "python", "tune.py")).split()[1])
    room = fuss_sim.run(scenario, log=["temperature", "heat"]).frame()
    assert best < 0.8 * ((room.temperature - 21).abs().mean() + 0.1 * (room.heat.diff() > 0).sum())
