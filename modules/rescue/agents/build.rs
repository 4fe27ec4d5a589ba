//! Generates the agents' messages, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    const FILES: [&str; 1] = ["fuss/rescue/agents/v1/agents.proto"];
    println!("cargo::rerun-if-changed=fuss");
    let descriptors = protox::Compiler::new(["."])?.open_files(FILES)?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("descriptors"), descriptors)?;
    Ok(prost_build::compile_fds(protox::compile(FILES, ["."])?)?)
}
