//! Generates the agents' messages.

fn main() -> fuss_build::Result {
    fuss_build::compile(&["fuss/rescue/agents/v1/agents.proto"])
}
