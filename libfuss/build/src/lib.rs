//! Compiles a domain's `.proto` files in its build script, with no system `protoc`.
//!
//! The Rust of each package goes to `OUT_DIR/PACKAGE.rs`, and what `protobuf_data!` needs to
//! `OUT_DIR/descriptors`. Files are named from the crate's folder.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

pub use prost_build::Config;

/// What a build script returns.
pub type Result = std::result::Result<(), Box<dyn Error>>;

/// With prost's usual settings.
pub fn compile(files: &[&str]) -> Result {
    compile_with(files, &mut Config::new())
}

/// Maps become `BTreeMap`s whatever `config` says, since equal values must give equal bytes.
pub fn compile_with(files: &[&str], config: &mut Config) -> Result {
    files.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let descriptors = protox::Compiler::new(["."])?.open_files(files)?.encode_file_descriptor_set();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("descriptors"), descriptors)?;
    Ok(config.btree_map(["."]).compile_fds(protox::compile(files, ["."])?)?)
}
