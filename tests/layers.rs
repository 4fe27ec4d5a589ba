//! Dependencies point one way, as `docs/architecture.md` says.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

#[path = "../libfuss/tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// From the bottom up, by first folder. The root is the `fuss` command.
const LAYERS: [&str; 7] = ["proto", "fskernel", "viewer", "libfuss", "modules", "", "bindings"];
/// The crates of a domain that hold no module, and that its modules may therefore share.
const SHARED: [&str; 3] = ["model", "wire", "labour"];

/// Crates are given by their folders.
fn may_use(user: &str, used: &str) -> bool {
    let [user, used] = [user, used].map(|folder| folder.split('/').collect::<Vec<_>>());
    let layer = |folder| LAYERS.iter().position(|&layer| layer == folder).unwrap();
    match (&user[..], &used[..]) {
        (["modules", domain, name], ["modules", other_domain, other]) => {
            domain == other_domain && SHARED.contains(other) && *name != "model"
        }
        (["modules", ..], _) => used == ["libfuss"],
        (["bindings", _], ["bindings", other]) => *other == "arena",
        _ => layer(user[0]) > layer(used[0]),
    }
}

#[test]
fn the_rule_refuses_what_points_up_or_sideways() {
    for (user, used) in [
        ("fskernel", "libfuss"),
        ("libfuss", "modules/soccer/model"),
        ("modules/soccer/referee", "modules/soccer/field"),
        ("modules/soccer/model", "modules/soccer/wire"),
        ("modules/rescue/fire", "modules/soccer/model"),
        ("modules/rescue/fire", "fskernel"),
        ("", "bindings/arena"),
    ] {
        assert!(!may_use(user, used), "{user} on {used}");
    }
}

#[test]
fn every_crate_keeps_to_the_rule() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["metadata", "--no-deps", "--format-version=1"]);
    let workspace: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let folder = |path: &Value| {
        let inside = path.as_str()?.strip_prefix(ROOT)?.trim_end_matches("Cargo.toml");
        Some(inside.trim_matches('/').to_owned())
    };
    let mut edges = Vec::new();
    for package in workspace["packages"].as_array().unwrap() {
        let user = folder(&package["manifest_path"]).unwrap();
        let needs = package["dependencies"].as_array().unwrap().iter();
        let own =
            needs.filter(|need| need["kind"] != "dev").filter_map(|need| folder(&need["path"]));
        edges.extend(own.map(|used| (user.clone(), used)));
    }
    assert!(edges.contains(&("libfuss".into(), "fskernel".into())));
    edges.retain(|(user, used)| !may_use(user, used));
    assert_eq!(edges, [], "in each pair, the first must not depend on the second");
}

#[test]
fn domains_use_only_what_an_outsider_can() {
    let mut files = support::files_under(&Path::new(ROOT).join("modules"), "rs");
    assert!(!files.is_empty());
    files.retain(|file| {
        let text = fs::read_to_string(file).unwrap();
        text.contains("internal::") || text.contains("foreign::")
    });
    assert!(files.is_empty(), "these use the hidden parts of libfuss: {files:?}");
}
