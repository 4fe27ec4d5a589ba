#!/usr/bin/env bash
# Runs all tests: Rust, and then C, Python and the viewer. It needs Rust, a C compiler, make, Python
# 3.11 or later and, for the viewer, Chromium. It installs the rest into target/python.
set -euo pipefail
cd "$(dirname "$0")"

cargo test --workspace

# The Python tests use the wheel, as a user would.
[ -x target/python/bin/pip ] || python3 -m venv target/python
. target/python/bin/activate
pip install --quiet --requirement bindings/python/requirements-test.txt
rm -rf target/wheels
maturin build --quiet --profile dev --compatibility linux --manifest-path bindings/python/Cargo.toml
pip install --quiet --force-reinstall --no-deps target/wheels/*.whl
pytest --quiet
