//! Generates the agents' messages.

fn main() -> fuss_build::Result {
    fuss_build::compile_with(
        &["fuss/rescue/agents/v1/agents.proto"],
        fuss_build::Config::new().bytes(["."]),
    )
}
