//! `module`: one module in this process, started by a launcher or by hand.

use std::process::ExitCode;

use crate::Result;
use crate::launch::target::Target;
use crate::launch::{MODULE_VARIABLE, Program, attend, is_launched};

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
        match attend(program, &self.name, async || self.target.connect_module().await).await {
            // The launcher prints the error, once for all modules.
            Err(_) if is_launched() => Ok(ExitCode::FAILURE),
            served => served.map(|()| ExitCode::SUCCESS),
        }
    }
}
