//! `module`: one module in this process, started by a launcher or by hand.

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use crate::Result;
use crate::launch::serve::{dial, serve};
use crate::launch::target::Target;
use crate::launch::{MODULE_VARIABLE, Program};

const RETRY: Duration = Duration::from_millis(100);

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
        let launched = env::var_os(MODULE_VARIABLE).is_some();
        let mut last_obstacle = String::new();
        let mut client = loop {
            match self.target.connect().await {
                Ok(client) => break client,
                // A launcher listens before it starts anything, so this one is gone.
                Err(obstacle) if launched => return Err(obstacle),
                Err(obstacle) if obstacle.to_string() == last_obstacle => {}
                Err(obstacle) => {
                    tracing::info!("module `{}` waits for its kernel: {obstacle}", self.name);
                    last_obstacle = obstacle.to_string();
                }
            }
            tokio::time::sleep(RETRY).await;
        };
        match serve(program, &self.name, dial(&mut client).await?).await {
            // The launcher prints the error, once for all modules.
            Err(_) if launched => Ok(ExitCode::FAILURE),
            served => served.map(|()| ExitCode::SUCCESS),
        }
    }
}
