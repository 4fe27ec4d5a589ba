//! Every release opens the files of each format. If this fails, mend the code and not the files.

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

/// They have events, delayed writes on their way, and loops.
#[test]
fn the_files_of_format_2_verify_and_are_restored() {
    let sandbox = Sandbox::new(include_str!("../fixtures/format-2/scenario.toml"));
    sandbox.write("run.mcap", include_bytes!("../fixtures/format-2/run.mcap"));
    sandbox.write("checkpoint.mcap", include_bytes!("../fixtures/format-2/checkpoint.mcap"));
    sandbox.verifies(&serde_json::json!({
        "seed": 379, "steps": 30, "time": 0.011, "digest": "c104235dae459a855cbc91b54ec82e95"
    }));
    for file in ["run.mcap", "checkpoint.mcap"] {
        let report = sandbox.restore(&format!("{file} --steps 50"));
        assert_eq!(report["digest"], "3bb1c8013b13724802c48767c9fe341d", "{file}");
    }
}

#[test]
fn a_file_has_format_2_only_if_its_run_needs_that() {
    let sandbox = with_fixtures();
    sandbox.write("later.toml", include_str!("../fixtures/format-2/scenario.toml"));
    for (scenario, needs_it) in [("scenario.toml", false), ("later.toml", true)] {
        let files = ["recording", "checkpoint"].map(|file| format!("{scenario}.{file}"));
        let [recording, checkpoint] = &files;
        sandbox
            .rig(&format!("run {scenario} --record {recording} --checkpoint {checkpoint}"))
            .succeeds();
        for file in files {
            let (bytes, field) =
                (std::fs::read(sandbox.path().join(&file)).unwrap(), b"format\x01\0\0\x002");
            assert_eq!(bytes.windows(field.len()).any(|it| it == field), needs_it, "{file}");
        }
    }
}
