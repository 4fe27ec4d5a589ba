//! The kernel alone, for modules that are started by hand.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use fskernel::{KernelOptions, Logging, Result, Server};
use fuss_grpc::Address;
use fuss_text::printable;

/// Run a scenario's kernel, and wait for its modules to be started by hand
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The scenario file [default: that of the run to restore]
    #[arg(required_unless_present = "restore")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    options: KernelOptions,
    #[command(flatten)]
    logging: Logging,
}

fn main() -> ExitCode {
    let Arguments { scenario, options, logging } = Arguments::parse();
    logging.around(|| run(scenario.as_deref(), &options))
}

fn run(scenario: Option<&Path>, options: &KernelOptions) -> Result<ExitCode> {
    let scenario = options.scenario(scenario)?;
    let names = scenario.modules.keys().cloned().collect::<Vec<_>>().join(", ");
    let server = Server::start(options.kernel_for(scenario)?, options)?;
    let address = server.network.map_or(server.address.clone(), Address::Tcp);
    tracing::info!("listening on {address} for these modules: {names}");
    let report = server.finish(|_| false)?;
    let text = if options.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(std::io::stdout(), "{}", printable(&text))?;
    Ok(report.exit_code())
}
