//! Generates the rescue messages, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    const FILES: [&str; 2] = ["fuss/rescue/v1/rescue.proto", "fuss/rescue/v1/settings.proto"];
    println!("cargo::rerun-if-changed=fuss");
    let mut compiler = protox::Compiler::new(["."])?;
    let descriptors = compiler.open_files(FILES)?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rescue.descriptors"), descriptors)?;
    let mut config = prost_build::Config::new();
    config.btree_map(["."]).bytes(["."]).enum_attribute(".", "#[non_exhaustive]");
    Ok(config.compile_fds(protox::compile(FILES, ["."])?)?)
}
