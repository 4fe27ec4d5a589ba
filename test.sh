#!/usr/bin/env bash
# Runs the tests, and ends by naming any that it skipped and what they need. Those of the Rust code
# need only Rust and a C compiler. Python's packages are installed into target/python.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p target

test_all() {
    cargo test --workspace

    if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "SKIPPED the tests of Python, C and the viewer: they need Python 3.11 or later with" \
            "venv (on Debian: apt install python3-venv make chromium)"
        [ -z "${CI:-}" ]
        return
    fi
    # `cargo test` builds an example that has tests only as a test. Without `--tests`, cargo would
    # pick other builds of some libraries, and build everything again.
    cargo build --quiet --workspace --tests --examples
    # The Python tests use the wheel, as a user would.
    [ -x target/python/bin/pip ] || python3 -m venv target/python
    . target/python/bin/activate
    pip install --quiet --no-compile --requirement bindings/python/requirements-test.txt
    # pandapower needs an older pandas than the other tests.
    [ -d target/pandapower ] || pip install --quiet --no-compile --no-warn-conflicts \
        --target target/pandapower --requirement examples/feeder/requirements.txt
    rm -rf target/wheels
    maturin build --quiet --profile dev --compatibility linux --features fuss-sim/_as-tested \
        --manifest-path bindings/python/Cargo.toml
    pip install --quiet --force-reinstall --no-deps target/wheels/*.whl
    pytest --quiet -rfEs --numprocesses=2 --dist=loadfile
}

test_all 2>&1 | tee target/test.log

if skipped=$(grep ^SKIPPED target/test.log); then
    printf '\nAll tests that ran have passed. These did not run:\n%s\n' "$skipped"
else
    printf '\nAll tests have passed.\n'
fi
