//! `module`: one module in this process, started by a launcher or by hand.

use std::process::ExitCode;

use fuss_client::dial::DialError;
use fuss_client::environment::{MODULE_VARIABLE, is_launched};
use fuss_client::{Target, take_part};
use fuss_sdk::Result;
use tokio::runtime::Builder;

use crate::Program;

#[derive(clap::Args)]
pub struct Arguments {
    /// Its name in the scenario
    #[arg(env = MODULE_VARIABLE)]
    name: String,
    #[command(flatten)]
    target: Target,
}

impl Arguments {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let connect = async move || self.target.connect_module().await;
        // As a task, since tokio makes a system call before each turn of what it blocks on.
        let runtime = Builder::new_current_thread().enable_all().build_local(Default::default())?;
        let (name, catalogue) = (self.name.clone(), program.catalogue.clone());
        let task =
            runtime.spawn_local(async move { take_part(&catalogue, &self.name, connect).await });
        match runtime.block_on(task)? {
            Err(error) if error.is::<DialError>() => {
                Err(format!("module `{name}`: {error}").into())
            }
            // The kernel knows of any other, and the launcher prints it once for all modules.
            Err(_) if is_launched() => Ok(ExitCode::FAILURE),
            served => served.map(|()| ExitCode::SUCCESS),
        }
    }
}
