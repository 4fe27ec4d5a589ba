//! What a step costs: each member of a ring publishes a payload and reads its neighbour's.
//!
//! `cargo run --release --example ring -- processes 5 10000 1024` prints the steps per second.

mod member;
mod stopwatch;

use std::io::Write;
use std::process::{Command, ExitCode};

use clap::Parser;
use libfuss::{Program, Result};

/// Time a ring of modules
#[derive(Parser)]
struct Ring {
    #[arg(value_parser = ["processes", "inproc"])]
    layout: String,
    #[arg(value_parser = clap::value_parser!(u32).range(2..4096))]
    members: u32,
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// The size of each payload
    #[arg(value_parser = clap::value_parser!(u32).range(8..=64 << 20))]
    bytes: u32,
}

impl Ring {
    /// One kind of module, used many times with its two blocks renamed.
    fn scenario(&self) -> String {
        let Self { members, steps, bytes, .. } = self;
        let member = |index| {
            let next = (index + 1) % members;
            format!(
                "[modules.m{index}]
                kind = 'member'
                parameters = {{ bytes = {bytes} }}
                blocks = {{ mine = 'payload{index}', neighbour = 'payload{next}' }}\n"
            )
        };
        let members: String = (0..*members).map(member).collect();
        format!("{members}[modules.stopwatch]\nparameters = {{ steps = {steps} }}")
    }

    fn run(&self) -> Result<ExitCode> {
        let mut scenario = tempfile::NamedTempFile::new()?;
        scenario.write_all(self.scenario().as_bytes())?;
        let mut run = Command::new(std::env::current_exe()?);
        run.arg("run").arg(scenario.path());
        run.args((self.layout == "inproc").then_some("--single-process"));
        Ok(if run.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn main() -> Result<ExitCode> {
    let program = Program::new()
        .module::<member::Member>("member")
        .module::<stopwatch::Stopwatch>("stopwatch");
    match std::env::args_os().nth(1) {
        Some(command) if command == "run" || command == "module" => Ok(program.main()),
        _ => Ring::parse().run(),
    }
}
