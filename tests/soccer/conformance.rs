//! Scripted situations, compared with recordings of rcssserver 19 by the kit in `conformance`.

use std::process::Command;

use crate::soccer::FUSS;
use crate::support::has_python;

const KIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/conform.py");

fn conforms(layout: &str) {
    if !has_python() {
        return;
    }
    let sockets = tempfile::tempdir().unwrap();
    let mut check = Command::new("python3");
    check.args([KIT, "check", "--server", &format!("'{FUSS}' soccer server {layout}")]);
    let output = check.env("TMPDIR", sockets.path()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains(" passed, 0 failed"), "{report}");
}

#[test]
fn every_case_passes_as_processes() {
    conforms("");
}

#[test]
fn every_case_passes_in_one_process() {
    conforms("--single-process");
}
