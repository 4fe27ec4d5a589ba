//! Generates the service's stubs, around the messages of `fuss-proto`.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var("DEP_FUSS_PROTO_FOLDER")?;
    let contract = protox::compile(["fuss/kernel/v1/kernel.proto"], [folder])?;
    let stubs = tonic_prost_build::configure().codec_path("crate::codec::Codec");
    Ok(stubs.extern_path(".fuss.kernel.v1", "::fuss_proto::kernel").compile_fds(contract)?)
}
