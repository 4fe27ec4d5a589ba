//! Every release opens the files of format 1. If this fails, mend the code and not the files.

use crate::support::{LAYOUTS, Sandbox};

const DIGEST_AT_STEP_30: &str = "9913198503154ad713d4385183eb517a";
const DIGEST_AT_STEP_50: &str = "0adcab3b9a77c821d90fbbbb1fd81040";

/// Has `run.mcap`, of 30 steps, and `checkpoint.mcap`, of its step 13.
pub fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new(include_str!("../fixtures/format-1/scenario.toml"));
    sandbox.write("run.mcap", include_bytes!("../fixtures/format-1/run.mcap"));
    sandbox.write("checkpoint.mcap", include_bytes!("../fixtures/format-1/checkpoint.mcap"));
    sandbox
}

#[test]
fn the_recording_of_format_1_verifies() {
    let report = serde_json::json!({
        "seed": 7, "steps": 30, "time": 0.26, "digest": DIGEST_AT_STEP_30
    });
    with_fixtures().verifies(&report);
}

#[test]
fn both_files_of_format_1_are_restored() {
    let sandbox = with_fixtures();
    for layout in LAYOUTS {
        for file in ["run.mcap", "checkpoint.mcap"] {
            let report = sandbox.restore(&format!("{file} --steps 50 {layout}"));
            assert_eq!(report["digest"], DIGEST_AT_STEP_50, "{file}");
        }
    }
    assert_eq!(sandbox.run("--steps 50")["digest"], DIGEST_AT_STEP_50);
}
