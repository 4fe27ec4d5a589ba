"""Python classes on a host, which is another folder of this machine."""

import sys

SCRIPT = """
import pathlib, fuss_sim, rates

class Tank(fuss_sim.Module):
    def declare(self, me):
        me.input_file(pathlib.Path(rates.__file__).with_name("rain.txt"))
        me.join_phase(fuss_sim.Phase.timer("fill", 1)).writes(fuss_sim.Value("level", float))

    def cycle(self, cycle):
        cycle.upload(fuss_sim.Value("level", float), rates.INFLOW)

hosts = {"beta": {"launch": "env", "folder": "there"}}
scenario = fuss_sim.Scenario(steps=1, hosts=hosts).add("tank", Tank, host="beta")
print(fuss_sim.run(scenario, log="level", record="run.mcap").logs["level"].values[-1])
"""


def test_a_script_s_class_is_sent_along_and_the_files_that_it_uses_are_compared(sandbox):
    (sandbox.path / "there").mkdir()
    files = {"rates.py": "INFLOW = 2.0", "rain.txt": "1"}
    for name, text in {"study.py": SCRIPT, **files}.items():
        sandbox.write(name, text)
        sandbox.write(f"there/{name}", "INFLOW = 30.0")
    for name, text in files.items():
        said = sandbox.fails(sandbox.start(sys.executable, "study.py"))
        assert f"{name} is not the same there" in said
        sandbox.write(f"there/{name}", text)
    assert sandbox.succeeds(sandbox.start(sys.executable, "study.py")) == "2.0\n"
