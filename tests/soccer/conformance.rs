//! Scripted situations, compared with recordings of rcssserver 19. The kit is not part of this
//! repository: it is looked for in `../shared`, and needs Python 3.11.

use std::process::Command;

use crate::FUSS;
use crate::support::{has_python, shared};

fn conforms(layout: &str) {
    let Some(kit) = shared("conformance/conform").filter(|_| has_python()) else { return };
    let sockets = tempfile::tempdir().unwrap();
    let mut check = Command::new("python3");
    check.arg(kit).args(["check", "--server", &format!("'{FUSS}' soccer server {layout}")]);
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
