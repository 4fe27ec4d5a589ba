//! Scripted situations, compared with recordings of rcssserver 19. The kit is not part of this
//! repository: it is looked for in `../shared`, and needs Python 3.11.

use std::io::{Write, stderr};
use std::path::Path;
use std::process::Command;

use crate::FUSS;

fn conforms(layout: &str) {
    let kit = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance/conform");
    if !kit.exists() {
        assert!(std::env::var_os("CI").is_none(), "CI needs {}", kit.display());
        // Past the test harness, which shows nothing of a test that passes.
        _ = writeln!(stderr(), "skipped the conformance cases: no {}", kit.display());
        return;
    }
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
