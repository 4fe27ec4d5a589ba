"""A folder of sample FMUs, in which the `fuss` that cargo has built runs them."""

import csv
import json

import pytest
import samples

from conftest import ROOT

BOTH_VERSIONS = pytest.mark.parametrize("version", [2, 3])


class Folder:
    def __init__(self, sandbox):
        self.sandbox, self.path, self.write = sandbox, sandbox.path, sandbox.write

    def add(self, name, model=samples.LAG, version=3, **options):
        samples.write(self.path / f"{name}.fmu", samples.files(model, version, **options))

    def start(self, line):
        (temporary := self.path / "temporary files").mkdir(exist_ok=True)
        program = ROOT / "target/debug/fuss"
        return self.sandbox.start("env", f"TMPDIR={temporary}", program, *line.split())

    def says(self, line):
        return self.sandbox.succeeds(self.start(line))

    def refuses(self, line):
        return self.sandbox.fails(self.start(line))

    def run(self, line):
        return json.loads(self.says(f"run {line} --seed 1 --json"))

    def logs(self, line, *blocks):
        """Of each block, its values by their times."""
        options = (f"--log {block}=log{index}.csv" for index, block in enumerate(blocks))
        self.result = self.run(f"{line} {' '.join(options)}")
        return [self.log(f"log{index}.csv") for index in range(len(blocks))]

    def log(self, file):
        with (self.path / file).open() as lines:
            rows = list(csv.reader(lines))
        time = next(index for index, name in enumerate(rows[0]) if name.startswith("time"))
        return {float(row[time]): float(row[-1]) for row in rows[1:]}
