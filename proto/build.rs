//! Generates the Rust side of the contract, with no system `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

const KERNEL: &str = "fuss/kernel/v1/kernel.proto";
const DATA: &str = "fuss/data/v1/data.proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=fuss");
    let data = protox::Compiler::new(["."])?.open_file(DATA)?.encode_file_descriptor_set();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("data.descriptors"), data)?;
    tonic_prost_build::configure()
        .extern_path(".fuss.kernel.v1.Payload", "crate::Payload")
        .bytes(".fuss.kernel.v1")
        .compile_fds(protox::compile([KERNEL, DATA], ["."])?)?;
    Ok(())
}
