"""Building and starting modules in C, with the library that `cargo test --workspace` has built."""

import os
import shutil
import subprocess

from conftest import PATIENCE, ROOT, require

LIBRARY = ROOT / "target/debug/deps"
SHARED = [f"-L{LIBRARY}", f"-Wl,-rpath,{LIBRARY}", "-lfuss_c"]
VALGRIND = "valgrind --leak-check=full --error-exitcode=9 --log-file=valgrind.log"
PACKAGES = {
    "cc": "gcc",
    "c++": "g++",
    "ip": "iproute2",
    "unshare": "util-linux",
    "nsenter": "util-linux",
}


def require_programs(*programs):
    for program in programs:
        advice = f"Install it, as with `apt install {PACKAGES.get(program, program)}`."
        require(shutil.which(program), f"there is no {program} on the PATH. {advice}")


def by_hand(sandbox, name, command, **options):
    """Starts a module that is `elsewhere`, so that its exit status is ours to see."""
    kernel = f"unix:{sandbox.path}/kernel"
    process = subprocess.Popen(
        command.split(),
        cwd=sandbox.path,
        env=os.environ | {"FUSS_KERNEL": kernel, "FUSS_MODULE": name},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    sandbox.processes.append(process)
    return process


def is_clean_under_valgrind(sandbox, name, command):
    require_programs("valgrind")
    process = by_hand(sandbox, name, f"{VALGRIND} {command}")
    _, errors = process.communicate(timeout=PATIENCE)
    verdict = (sandbox.path / "valgrind.log").read_text()
    assert process.returncode == 0, errors + verdict
    return "ERROR SUMMARY: 0 errors" in verdict


def build(program, source, compiler="cc -std=c99", libraries=SHARED):
    require_programs(compiler.split()[0])
    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-g", f"-I{ROOT}/bindings/c/include"]
    command = [*compiler.split(), *strict, source, "-x", "none", *libraries]
    subprocess.run([*command, "-o", program], check=True)
    return program
