"""The C library, as `cargo test --workspace` has built it, and the programs in bindings/c/tests."""

import subprocess

import pytest
from c_programs import LIBRARY, SHARED, build, by_hand, is_clean_under_valgrind

from conftest import ROOT

SOURCES = ROOT / "bindings/c/tests"


def run_for_hand(sandbox):
    return sandbox.fuss("run", "scenario.toml", "--kernel", f"unix:{sandbox.path}/kernel")


@pytest.fixture(scope="module")
def roles(tmp_path_factory):
    return build(tmp_path_factory.mktemp("c") / "roles", SOURCES / "roles.c")


def cast(sandbox, program, role, more=""):
    section = f"[modules.c]\ncommand = '{program}'\nparameters.role = '{role}'\n"
    sandbox.write("scenario.toml", section + more)


@pytest.mark.parametrize("checked", [False, True], ids=["plain", "valgrind"])
def test_each_mistake_gets_its_code_and_message(sandbox, checked):
    build(sandbox.path / "mistakes", SOURCES / "mistakes.c")
    sandbox.write(
        "scenario.toml",
        """
        blocks.level = 1.0
        [modules.c]
        command = "./mistakes"
        elsewhere = true
        parameters = { gain = 2, label = "tank" }
        """,
    )
    run = run_for_hand(sandbox)
    if checked:
        assert is_clean_under_valgrind(sandbox, "c", "./mistakes")
    else:
        sandbox.succeeds(by_hand(sandbox, "c", "./mistakes"))
    assert "all were refused" in sandbox.succeeds(run)


def test_c_and_python_have_the_same_data_clock_and_chance(sandbox, roles):
    sandbox.write(
        "ask.py",
        """
        import numpy as np
        from fuss_sim import Array, Phase, Value, connect

        facts, numbers, numbers_back = (
            Value(name, Array()) for name in ["facts", "numbers", "numbers-back"]
        )
        blob, blob_back = Value("bytes", bytes), Value("bytes-back", bytes)
        odd = np.array([-0.0, np.nan, np.inf, 5e-324])
        with connect() as link:
            ask = link.join_phase(Phase.timer("ask", 0.1))
            ask.reads(facts, numbers_back, blob_back).writes(numbers, blob)
            for cycle in link:
                wind, rain = cycle.random("wind", 4), cycle.random("rain", 5)
                chance = [wind.uniform(-1, 1), wind.uniform(-1, 1), rain.normal(10, 2)]
                assert list(cycle.download(facts)) == [cycle.step, cycle.seed, cycle.time, *chance]
                cycle.upload(numbers, odd)
                cycle.upload(blob, b"\\0\\xff\\0")
                if cycle.step == 3:
                    assert cycle.download(numbers_back).tobytes() == odd.tobytes()
                    assert cycle.download(blob_back) == b"\\0\\xff\\0"
                    cycle.end_run("the same")
        """,
    )
    cast(sandbox, roles, "echo", "[modules.ask]\ncommand = 'python3 ask.py'")
    assert sandbox.json("run", "scenario.toml", "--seed", 7)["outcome"] == "the same"


def test_a_type_that_another_module_disputes_is_named(sandbox, roles):
    sandbox.write(
        "other.py",
        """
        from fuss_sim import Array, Phase, Value, connect

        with connect() as link:
            link.join_phase(Phase.named("count")).reads(Value("total", Array()))
            link.next_phase()
        """,
    )
    cast(sandbox, roles, "save", "[modules.other]\ncommand = 'python3 other.py'")
    errors = sandbox.fails(sandbox.fuss("run", "scenario.toml", "--steps", 1))
    for words in ["`total`", "`c`", "`other`", "fuss.data.v1.Numbers"]:
        assert words in errors


@pytest.mark.parametrize("role", ["save", "keep-no-state"])
def test_a_program_that_saves_or_has_no_state_survives_being_killed(sandbox, roles, role):
    cast(sandbox, roles, role)
    sandbox.write("doom", "")
    sandbox.json("run", "scenario.toml", "--steps", 2000, "--log", "total")
    assert not (sandbox.path / "doom").exists()
    rows = (sandbox.path / "total.csv").read_text().splitlines()[1:]
    assert [float(row.split(",")[2]) for row in rows] == list(range(1, 2001))


def test_a_failure_is_shown_with_its_module_and_step(sandbox, roles):
    cast(sandbox, roles, "give-up")
    errors = sandbox.fails(sandbox.fuss("run", "scenario.toml"))
    assert "`c`" in errors
    assert "in phase `tick` of step 2: the solver diverged" in errors


def test_a_wrong_parameter_is_shown_at_its_line(sandbox, roles):
    cast(sandbox, roles, "need-gain", "parameters.gain = 'high'")
    errors = sandbox.fails(sandbox.fuss("run", "scenario.toml"))
    assert "scenario.toml:4" in errors
    assert 'parameter `gain`: expected a number, not "high"' in errors


@pytest.mark.parametrize(
    ("compiler", "libraries"),
    [
        ("c++ -std=c++11 -x c++", SHARED),
        ("cc -std=c99", [LIBRARY / "libfuss_c.a", "-lm", "-lpthread", "-ldl"]),
    ],
    ids=["c++", "static"],
)
def test_a_program_that_closes_its_link_ends_the_run(sandbox, compiler, libraries):
    cast(sandbox, build(sandbox.path / "roles", SOURCES / "roles.c", compiler, libraries), "finish")
    assert sandbox.json("run", "scenario.toml")["outcome"] == "module `c` has finished"


def test_a_lost_kernel_is_an_error_and_no_signal(sandbox, roles):
    cast(sandbox, roles, "outlive", "elsewhere = true")
    run = run_for_hand(sandbox)
    module = by_hand(sandbox, "c", str(roles), stdin=subprocess.PIPE)
    assert module.stdout.readline() == "in a phase\n"
    run.kill()
    run.wait()
    sandbox.succeeds(module)


def test_c_has_tables_by_number_and_by_text(sandbox):
    build(sandbox.path / "tables", SOURCES / "tables.c")
    sandbox.write("load.csv", "time,no-10 [W],no-9 [W]\n0,1500,250")
    sandbox.write(
        "scenario.toml",
        """
        modules.load = { data = "load.csv", table = true }
        modules.c = { command = "./tables", elsewhere = true, units.load = "kW" }
        """,
    )
    run = sandbox.fuss(
        "run", "scenario.toml", "--log=twice", f"--kernel=unix:{sandbox.path}/kernel"
    )
    assert is_clean_under_valgrind(sandbox, "c", "./tables")
    sandbox.succeeds(run)
    rows = (sandbox.path / "twice.csv").read_text().split()
    assert rows == ["time,step,key,twice", "0,2,no-9,0.5", "0,2,no-10,3.0"]
