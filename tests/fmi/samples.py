"""Writes small FMUs around `sample.c`. As a command, it writes the benchmark's to the path that it is given."""

import functools
import platform
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

SIZE = 3
STATES, INPUTS, OUTPUTS, OF_STATES, OF_OUTPUTS, FIRST_SWITCH = 1, 4, 7, 10, 30, 50
SWITCHES = "crash hang print fail end busy forgets meets bounces tick ticks substep noisy"

Sum = dict[str, float]


@dataclass
class Linear:
    """Each rate and each output is a sum of states and inputs, given by its factors."""

    states: dict[str, float]
    inputs: dict[str, float]
    rates: dict[str, Sum]
    outputs: dict[str, Sum]
    units: dict[str, str] = field(default_factory=dict)

    def factors(self) -> dict[int, float]:
        columns = {name: index for index, name in enumerate(self.states)}
        columns |= {name: 10 + index for index, name in enumerate(self.inputs)}
        rates = [self.rates.get(name, {}) for name in self.states]
        return {
            first + SIZE * row + columns[name]: factor
            for first, sums in ((OF_STATES, rates), (OF_OUTPUTS, list(self.outputs.values())))
            for row, terms in enumerate(sums)
            for name, factor in terms.items()
        }


LAG = Linear({"x": 1}, {"u": 0}, {"x": {"x": -1, "u": 1}}, {"y": {"x": 1}})


@functools.cache
def library(version: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("sample.c"), Path(folder, "sample.so")
        options = f"-O1 -shared -fPIC -std=gnu2x -Wall -Wextra -Werror -DVERSION={version}"
        subprocess.run(["cc", *options.split(), source, "-lm", "-o", built], check=True)
        return built.read_bytes()


def variable(version: int, kind: str, name: str, reference: int, role: str, typed: str = "") -> str:
    """`role` and `typed` are attributes, which FMI 2 has in two elements."""
    common = f'name="{name}" valueReference="{reference}" {role}'
    if version == 3:
        return f"<{kind} {common} {typed}/>"
    return f"<ScalarVariable {common}><{kind.replace('Float64', 'Real')} {typed}/></ScalarVariable>"


def files(
    model: Linear, version: int = 3, *, saves: bool = False, more: str = "", types: str = ""
) -> dict[str, bytes]:
    """`more` is the XML of further variables, and `types` what comes before them."""
    parameter, output = 'causality="parameter" variability="fixed"', 'causality="output"'
    switches = dict.fromkeys(SWITCHES.split(), 0.0)
    groups: list[tuple[int, str, dict[str, float | None]]] = [
        (OUTPUTS, output, dict.fromkeys(model.outputs)),
        (STATES, 'initial="exact"', {**model.states}),
        (INPUTS, 'causality="input"', {**model.inputs}),
        (FIRST_SWITCH, parameter, {**switches}),
    ]
    starts, elements = model.factors(), []
    for first, role, members in groups:
        for reference, (name, start) in enumerate(members.items(), first):
            typed = f'unit="{model.units[name]}"' if name in model.units else ""
            if start is not None:
                starts[reference], typed = start, f'{typed} start="{start}"'
            own_role = 'initial="exact"' if name == "ticks" else role
            elements.append(variable(version, "Float64", name, reference, own_role, typed))
    state = "FMUstate" if version == 2 else "FMUState"
    abilities = ["canHandleVariableCommunicationStepSize"]
    abilities += [f"canGetAndSet{state}", f"canSerialize{state}"] if saves else []
    abilities += ["hasEventMode", "mightReturnEarlyFromDoStep"] if version == 3 else []
    unknowns = "".join(f'<Unknown index="{1 + index}"/>' for index in range(len(model.outputs)))
    structure = f"<Outputs>{unknowns}</Outputs><InitialUnknowns>{unknowns}</InitialUnknowns>"
    description = f"""<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="{version}.0" modelName="Sample" {"guid" if version == 2 else "instantiationToken"}="1">
<CoSimulation modelIdentifier="sample" {" ".join(f'{it}="true"' for it in abilities)}/>{types}
<DefaultExperiment startTime="0" stopTime="1" stepSize="0.1"/>
<ModelVariables>{"".join(elements)}{more}</ModelVariables>
<ModelStructure>{structure if version == 2 else ""}</ModelStructure>
</fmiModelDescription>"""
    is_old = version == 2 and platform.machine() == "x86_64"
    folder = "linux64" if is_old else f"{platform.machine()}-linux"
    return {
        "modelDescription.xml": description.encode(),
        f"binaries/{folder}/sample.so": library(version),
        "resources/start.txt": "".join(f"{at} {it!r}\n" for at, it in starts.items()).encode(),
    }


def write(path: Path, contents: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


if __name__ == "__main__":
    write(Path(sys.argv[1]), files(LAG, 2))
