//! The kernel alone, for modules that are started by hand.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use fskernel::{Kernel, KernelOptions, Scenario, Server};

/// Run a scenario's kernel, and wait for its modules to be started by hand
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    #[command(flatten)]
    options: KernelOptions,
}

fn main() -> ExitCode {
    fskernel::log_to_stderr();
    run(&Arguments::parse()).unwrap_or_else(|error| {
        writeln!(std::io::stderr(), "error: {error}").ok();
        ExitCode::FAILURE
    })
}

fn run(
    Arguments { scenario, options }: &Arguments,
) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let scenario = Scenario::load(scenario)?;
    let names = scenario.modules.keys().cloned().collect::<Vec<_>>().join(", ");
    let settings = options.settings(&scenario);
    let server = Server::start(Kernel::new(scenario, settings)?, options)?;
    tracing::info!("listening on {} for these modules: {names}", server.address);
    let report = server.finish()?;
    let text = if options.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(report.exit_code())
}
