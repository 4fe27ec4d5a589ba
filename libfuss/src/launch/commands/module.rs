//! `module`: one module in this process, started by a launcher or by hand.

use std::process::ExitCode;

use tokio::runtime::Builder;

use crate::Result;
use crate::launch::target::Target;
use crate::launch::{MODULE_VARIABLE, Obstacle, Program, attend, is_launched};

#[derive(clap::Args)]
pub struct Arguments {
    /// Its name in the scenario
    #[arg(env = MODULE_VARIABLE)]
    name: String,
    #[command(flatten)]
    target: Target,
}

impl Arguments {
    pub fn execute(self, program: Program) -> Result<ExitCode> {
        let connect = async move || self.target.connect_module().await;
        // As a task, since tokio makes a system call before each turn of what it blocks on.
        let runtime = Builder::new_current_thread().enable_all().build_local(Default::default())?;
        let name = self.name.clone();
        let task = runtime.spawn_local(async move { attend(&program, &self.name, connect).await });
        match runtime.block_on(task)? {
            Err(error) if error.is::<Obstacle>() => Err(format!("module `{name}`: {error}").into()),
            // The kernel knows of any other, and the launcher prints it once for all modules.
            Err(_) if is_launched() => Ok(ExitCode::FAILURE),
            served => served.map(|()| ExitCode::SUCCESS),
        }
    }
}
