//! Generates the messages, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=market.proto");
    let descriptors =
        protox::Compiler::new(["."])?.open_file("market.proto")?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("descriptors"), descriptors)?;
    Ok(prost_build::compile_fds(protox::compile(["market.proto"], ["."])?)?)
}
