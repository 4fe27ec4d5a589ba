//! The committed header is what cbindgen makes of the sources. `UPDATE_HEADER=1` rewrites it.

use std::path::Path;
use std::{env, fs};

use fuss_sdk::Phase;

/// In the order in which a program needs them.
const SOURCES: [&str; 9] = [
    "status",
    "link",
    "parameters",
    "declaring",
    "blocks",
    "channels",
    "arguments",
    "tables",
    "cycle",
];

/// cbindgen cannot see into libfuss, where these names are.
fn phase_names() -> String {
    let phases = [
        ("SETUP", Phase::SETUP, "Runs once, before the first step."),
        ("RESTORE", Phase::RESTORE, "Runs in place of the setup when a run is restored."),
        (
            "SAVE",
            Phase::SAVE,
            "Asks for `fuss_save_state`, between steps and before a loop's first round.",
        ),
        (
            "LOAD",
            Phase::LOAD,
            "Offers `fuss_saved_state` to a module that starts in mid-run, or repeats a round.",
        ),
    ];
    let define = |(name, phase, doc)| format!("\n// {doc}\n#define FUSS_PHASE_{name} \"{phase}\"");
    phases.map(define).join("\n")
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    config.after_includes = Some(phase_names());
    let mut builder = cbindgen::Builder::new().with_config(config);
    for source in SOURCES {
        builder = builder.with_src(folder.join(format!("src/{source}.rs")));
    }
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let header = folder.join("include/fuss.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(
        fs::read(&header).unwrap() == generated,
        "include/fuss.h is stale. Run: UPDATE_HEADER=1 cargo test --workspace --test header"
    );
}
