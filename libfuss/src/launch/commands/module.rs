//! `module`: one module in this process, started by a launcher or by hand.

use std::env;
use std::process::ExitCode;

use crate::Result;
use crate::launch::target::Target;
use crate::launch::{LAUNCHED, MODULE_VARIABLE, Program, attend};

#[derive(clap::Args)]
pub struct Arguments {
    /// Its name in the scenario
    #[arg(env = MODULE_VARIABLE)]
    name: String,
    #[command(flatten)]
    target: Target,
}

impl Arguments {
    pub async fn execute(self, program: &Program) -> Result<ExitCode> {
        let launched = env::var_os(LAUNCHED).is_some();
        // A launcher listens before it starts anything, so there is no kernel to wait for.
        let connect = async || match self.target.connect().await {
            Err(obstacle) if launched => Err(obstacle.for_good()),
            connected => connected,
        };
        match attend(program, &self.name, connect).await {
            // The launcher prints the error, once for all modules.
            Err(_) if launched => Ok(ExitCode::FAILURE),
            served => served.map(|()| ExitCode::SUCCESS),
        }
    }
}
