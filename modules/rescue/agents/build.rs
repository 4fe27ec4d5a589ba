//! Generates the agents' messages.

use std::{env, error::Error, fs, path::Path};

use prost::Message;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=mind.proto");
    let files = protox::compile(["mind.proto"], ["."])?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("mind.descriptors"), files.encode_to_vec())?;
    Ok(prost_build::compile_fds(files)?)
}
