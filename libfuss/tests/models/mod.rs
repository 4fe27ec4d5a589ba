//! Models and data as users bring them: instances, data files, units, records and arrays.

#[path = "../support/rig/boiler.rs"]
mod boiler;
mod data;
mod instances;
mod types;
mod units;

use libfuss::{Program, Trial};

use crate::support::Sandbox;

/// `FILE` in the scenario stands for a file with this content.
fn trial_with(
    program: &Program,
    scenario: &str,
    content: impl AsRef<[u8]>,
) -> Result<(Trial, Sandbox), String> {
    let sandbox = Sandbox::new("");
    sandbox.write("file.csv", content);
    let scenario = scenario.replace("FILE", &format!("'{}/file.csv'", sandbox.path().display()));
    Trial::start(program, &scenario)
        .map(|trial| (trial, sandbox))
        .map_err(|error| error.to_string())
}

#[track_caller]
fn is_refused<T>(result: Result<T, String>, words: &[&str]) {
    let message = result.err().unwrap_or_default();
    assert!(words.iter().all(|word| message.contains(word)), "expected {words:?} in: {message}");
}
