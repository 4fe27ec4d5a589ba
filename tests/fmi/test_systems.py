"""Systems that come as SSP, and scenarios that go as FMUs."""

import math

import fmpy
import numpy as np
import pytest
import samples
from fmpy.validation import validate_fmu
from folder import Folder
from samples import Linear

from conftest import ROOT

SCALE = Linear({}, {"u": 0}, {}, {"y": {"u": 1}}, {"u": "mm"})
SOURCE = Linear({"x": 1}, {}, {}, {"y": {"x": 1}}, {"x": "m", "y": "m"})
UNITS = """<Units>
  <Unit name="m"><BaseUnit m="1"/></Unit><Unit name="s"><BaseUnit s="1"/></Unit>
  <Unit name="mm"><BaseUnit m="1" factor="0.001"/></Unit>
  <Unit name="km"><BaseUnit m="1" factor="1000"/></Unit>
</Units>"""
SYSTEM = f"""<?xml version="1.0" encoding="UTF-8"?>
<ssd:SystemStructureDescription xmlns:ssd="urn:ssd" xmlns="urn:others" version="1.0" name="test">
<ssd:System name="root">
  <ssd:ParameterBindings><ssd:ParameterBinding source="resources/outer%20set.ssv">
    <ssd:ParameterMapping><ParameterMapping>
      <MappingEntry source="length" target="inner.source.x"><LinearTransformation factor="2"/></MappingEntry>
    </ParameterMapping></ssd:ParameterMapping>
  </ssd:ParameterBinding></ssd:ParameterBindings>
  <ssd:Elements>
    <ssd:System name="inner">
      <ssd:Connectors><ssd:Connector name="out" kind="output"><Real unit="km"/></ssd:Connector></ssd:Connectors>
      <ssd:Elements><ssd:Component name="source" source="resources/source.fmu">
        <ssd:ParameterBindings><ssd:ParameterBinding><ssd:ParameterValues><ParameterSet><Parameters>
          <Parameter name="x"><Real value="7"/></Parameter>
        </Parameters></ParameterSet></ssd:ParameterValues></ssd:ParameterBinding></ssd:ParameterBindings>
      </ssd:Component></ssd:Elements>
      <ssd:Connections><ssd:Connection startElement="source" startConnector="y" endConnector="out"/></ssd:Connections>
    </ssd:System>
    <ssd:Component name="scale" source="resources/scale.fmu"/>
  </ssd:Elements>
  <ssd:Connections>
    <ssd:Connection startElement="scale" startConnector="u" endElement="inner" endConnector="out">
      <LinearTransformation factor="0.5" offset="1"/>
    </ssd:Connection>
  </ssd:Connections>
</ssd:System>
{UNITS}
<ssd:DefaultExperiment stopTime="0.2"/>
</ssd:SystemStructureDescription>"""
SET = """<ParameterSet><Parameters>
  <Parameter name="length"><Real value="0.003" unit="km"/></Parameter>
</Parameters></ParameterSet>"""


@pytest.fixture
def folder(sandbox):
    return Folder(sandbox)


def add_system(folder, structure=SYSTEM):
    """Both unpacked, and as system.ssp."""
    (folder.path / "resources").mkdir()
    folder.add("resources/source", SOURCE, version=2)
    folder.add("resources/scale", SCALE)
    folder.write("resources/outer set.ssv", SET)
    folder.write("SystemStructure.ssd", structure)
    paths = [folder.path / "SystemStructure.ssd", *folder.path.glob("resources/*")]
    contents = {str(path.relative_to(folder.path)): path.read_bytes() for path in paths}
    samples.write(folder.path / "system.ssp", contents)


@pytest.mark.parametrize("file", ["system.ssp", "SystemStructure.ssd"])
def test_values_pass_through_nested_systems_with_their_units_and_transformations(folder, file):
    add_system(folder)
    source, scaled = folder.logs(f"{file} --record run.mcap", "inner.source.y", "scale.y")
    assert source == pytest.approx({0: 6, 0.1: 6, 0.2: 6})
    assert scaled == pytest.approx({0: 3001, 0.1: 3001, 0.2: 3001})
    folder.write("saved.toml", folder.says(f"check {file}"))
    assert folder.run("saved.toml")["digest"] == folder.result["digest"]
    assert folder.result["digest"] in folder.says("replay run.mcap --verify")
    (changed,) = folder.logs(f"{file} --set inner.source.x=1", "scale.y")
    assert changed[0] == pytest.approx(501)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('unit="km"', 'unit="s"', '"m" cannot be converted into "s"'),
        ('startConnector="u"', 'startConnector="w"', "line 22: there is no connector `scale.w`"),
        ("scale.fmu", "lost.fmu", "lost.fmu"),
        ("resources/scale.fmu", "SystemStructure.ssd", "may be nested 32 deep"),
        ("resources/scale.fmu", "https://example.org/scale.fmu", "is no file"),
    ],
)
def test_a_mistake_in_a_system_is_named(folder, old, new, words):
    add_system(folder, SYSTEM.replace(old, new))
    assert words in folder.refuses("run system.ssp")


def test_fmpy_validates_the_exported_thermostat_and_gets_our_result(folder, sandbox):
    program = ROOT / "target/debug/examples/thermostat"
    scenario = ROOT / "examples/thermostat/scenario.toml"
    sandbox.succeeds(sandbox.start(program, "export", scenario, "-o", "warm.fmu"))
    options = ("--set", "room.outside=0.0", "--log", "temperature=ours.csv")
    sandbox.succeeds(sandbox.start(program, "run", scenario, *options))
    fmu, ours = str(folder.path / "warm.fmu"), folder.log("ours.csv")
    assert validate_fmu(fmu) == []
    rows = fmpy.simulate_fmu(fmu, start_values={"room.outside": 0.0}, output_interval=60)
    theirs = dict(zip(rows["time"], rows["temperature"], strict=True))
    assert len(set(ours.values())) > 100
    assert {time: theirs[time] for time in ours} == ours


def test_an_export_keeps_the_start_values_and_types_of_its_fmus(folder):
    folder.add("gain", Linear({}, {"u": 2, "w": 3}, {}, {"y": {"u": 1, "w": 10}}))
    folder.write(
        "s.toml",
        "until = '1s'\nmodules.a = { fmu = 'gain.fmu', parameters = { w = 4, substep = 1 } }",
    )
    folder.says("export s.toml -o outer.fmu")
    fmu = str(folder.path / "outer.fmu")
    assert validate_fmu(fmu) == []
    starts = {
        it.name: (it.type, it.start) for it in fmpy.read_model_description(fmu).modelVariables
    }
    assert [starts[f"a.{it}"] for it in ("u", "w", "substep")] == [
        ("Float64", f"{it}.0") for it in (2, 4, 1)
    ]
    assert folder.logs("outer.fmu --set a.u=0 --until 100ms", "a.y") == [{0: 40, 0.1: 40}]


def test_an_exported_system_of_fmus_takes_inputs(folder):
    folder.add("lag")
    folder.write("s.toml", "until = '1s'\nmodules.lag.fmu = 'lag.fmu'")
    assert "inputs: 1" in folder.says("export s.toml -o outer.fmu")
    (folder.path / "lag.fmu").unlink()
    signal = np.array([(0, 0), (0.5, 0), (0.5, 1), (1, 1)], [("time", float), ("lag.u", float)])
    rows = fmpy.simulate_fmu(str(folder.path / "outer.fmu"), input=signal, output=["lag.y"])
    expected = math.exp(-1) + 1 - math.exp(-0.5)
    assert (rows["lag.y"][0], rows["lag.y"][-1]) == pytest.approx((1, expected), abs=1e-6)
