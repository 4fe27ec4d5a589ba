//! The kernel as a program of its own. Since this file exists, `cargo test` builds that program, which
//! the tests of `fuss` then run with modules.

use std::process::Command;

#[test]
fn a_scenario_that_cannot_be_read_is_named() {
    let output = Command::new(env!("CARGO_BIN_EXE_fskernel")).arg("missing.toml").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains("missing.toml"), "{errors}");
}
