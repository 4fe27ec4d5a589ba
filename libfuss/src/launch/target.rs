//! Finding the kernel that a command is meant for.

use std::env;
use std::path::PathBuf;

use fskernel::{Address, CREDENTIALS_VARIABLE, Credentials};

use super::dial::{Client, Obstacle, dial};
use crate::Result;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Target {
    /// The folder that the run was given [default: your only run on this machine]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The kernel's address: unix:PATH or HOST:PORT
    #[arg(long, value_name = "ADDRESS", env = super::KERNEL_VARIABLE)]
    kernel: Option<Address>,
    /// A copy of the kernel's credentials, if it has any
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    credentials: Option<PathBuf>,
}

impl Target {
    /// With what the environment says for whatever is not given, as on the command line.
    pub fn new(
        kernel: Option<&str>,
        run_dir: Option<PathBuf>,
        credentials: Option<PathBuf>,
    ) -> std::result::Result<Self, String> {
        let kernel = kernel.map(String::from).or_else(|| env::var(super::KERNEL_VARIABLE).ok());
        let credentials =
            credentials.or_else(|| env::var_os(CREDENTIALS_VARIABLE).map(PathBuf::from));
        Ok(Self { run_dir, kernel: kernel.map(|kernel| kernel.parse()).transpose()?, credentials })
    }

    /// A launcher listens before it starts anything, so its modules have no kernel to wait for.
    pub async fn connect_module(&self) -> std::result::Result<Client, Obstacle> {
        let is_launched = super::is_launched();
        self.connect()
            .await
            .map_err(|obstacle| if is_launched { obstacle.for_good() } else { obstacle })
    }

    fn address(&self) -> Result<Address> {
        if let Some(run_dir) = &self.run_dir {
            return Ok(Address::of_run(run_dir)?);
        }
        let mut runs = self.kernel.clone().map_or_else(fskernel::local_runs, |k| Ok(vec![k]))?;
        if runs.len() > 1 {
            let choices: String = runs.iter().map(|run| format!("\n  --kernel {run}")).collect();
            return Err(format!("several runs are going on. Choose one:{choices}").into());
        }
        Ok(runs.pop().ok_or("no run was found. Start one, or give its --run-dir or --kernel.")?)
    }

    pub async fn connect(&self) -> std::result::Result<Client, Obstacle> {
        let address = self.address().map_err(|error| Obstacle::Absent(error.to_string()))?;
        let folder = self.credentials.as_deref().filter(|_| matches!(address, Address::Tcp(_)));
        dial(&address, folder.map(Credentials::load).transpose().map_err(Obstacle::Refused)?).await
    }
}
