//! Generates the soccer messages, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

const FILES: [&str; 3] = [
    "fuss/soccer/v1/soccer.proto",
    "fuss/soccer/v1/analysis.proto",
    "fuss/soccer/v1/internal.proto",
];
const GROWING_ENUMS: [&str; 6] =
    ["Action.kind", "Incident.Kind", "News.Answer.kind", "News.kind", "Play.Kind", "Request.kind"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=fuss");
    let descriptors = protox::Compiler::new(["."])?.open_files(FILES)?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("soccer.descriptors"), descriptors)?;
    let mut config = prost_build::Config::new();
    for name in ["Side", "PlayerId", "PlayMode"] {
        config.extern_path(format!(".fuss.soccer.v1.{name}"), format!("crate::{name}"));
    }
    for name in GROWING_ENUMS {
        config.enum_attribute(format!(".fuss.soccer.v1.{name}"), "#[non_exhaustive]");
    }
    config.btree_map(["."]).boxed(".fuss.soccer.v1.News.kind.frame");
    Ok(config.compile_fds(protox::compile(FILES, ["."])?)?)
}
