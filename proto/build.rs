//! Generates the Rust side of the contract, with no system `protoc`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=fuss");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let packages = ["data", "kernel", "recording"];
    let files = packages.map(|name| format!("fuss/{name}/v1/{name}.proto"));
    for (name, file) in packages.iter().zip(&files) {
        let mut compiler = protox::Compiler::new(["."])?;
        let descriptors = compiler.include_imports(true).open_file(file)?;
        fs::write(
            out.join(format!("{name}.descriptors")),
            descriptors.encode_file_descriptor_set(),
        )?;
    }
    println!("cargo::metadata=folder={}", env::current_dir()?.display());
    prost_build::Config::new()
        .extern_path(".fuss.kernel.v1.Payload", "crate::Payload")
        .bytes([".fuss.kernel.v1"])
        // Without these rare parts, a call and its answer are small enough to be moved in registers.
        .boxed(".fuss.kernel.v1.ToModule.kind.registered")
        .boxed(".fuss.kernel.v1.AchievePhase.state")
        .boxed(".fuss.kernel.v1.Achieved.state")
        .boxed(".fuss.kernel.v1.Achieved.hold")
        .compile_fds(protox::compile(files, ["."])?)?;
    Ok(())
}
