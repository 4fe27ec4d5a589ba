//! Generates the soccer messages, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    const FILES: [&str; 2] = ["fuss/soccer/v1/soccer.proto", "fuss/soccer/v1/analysis.proto"];
    println!("cargo::rerun-if-changed=fuss");
    let descriptors = protox::Compiler::new(["."])?.open_files(FILES)?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("soccer.descriptors"), descriptors)?;
    let mut config = prost_build::Config::new();
    for name in ["Side", "PlayerId", "PlayMode"] {
        config.extern_path(format!(".fuss.soccer.v1.{name}"), format!("crate::{name}"));
    }
    config.btree_map(["."]).boxed(".fuss.soccer.v1.News.kind.frame");
    Ok(config.compile_fds(protox::compile(FILES, ["."])?)?)
}
