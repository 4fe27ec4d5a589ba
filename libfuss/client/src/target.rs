//! Finding the kernel that a command is meant for.

use std::env;
use std::path::PathBuf;

use fuss_grpc::{Address, CREDENTIALS_VARIABLE, Credentials};
use fuss_sdk::Result;

use crate::dial::{Client, DialError, Found, dial};
use crate::environment::{KERNEL_VARIABLE, is_launched};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Target {
    /// The folder that the run was given [default: your only run on this machine]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The kernel's address: unix:PATH or HOST:PORT
    #[arg(long, value_name = "ADDRESS", env = KERNEL_VARIABLE)]
    kernel: Option<Address>,
    /// A copy of the kernel's credentials, if it has any
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    credentials: Option<PathBuf>,
    /// Its kernel has been listening, so one that does not answer is gone.
    #[arg(skip)]
    pub is_started: bool,
}

impl Target {
    /// With what the environment says for whatever is not given, as on the command line.
    pub fn new(
        kernel: Option<&str>,
        run_dir: Option<PathBuf>,
        credentials: Option<PathBuf>,
    ) -> std::result::Result<Self, String> {
        let kernel = kernel.map(String::from).or_else(|| env::var(KERNEL_VARIABLE).ok());
        let credentials =
            credentials.or_else(|| env::var_os(CREDENTIALS_VARIABLE).map(PathBuf::from));
        Ok(Self {
            run_dir,
            kernel: kernel.map(|kernel| kernel.parse()).transpose()?,
            credentials,
            is_started: false,
        })
    }

    /// A launcher listens before it starts anything, so its modules have no kernel to wait for.
    pub async fn connect_module(&self) -> std::result::Result<Found, DialError> {
        self.find().await.map_err(|error| {
            if self.is_started || is_launched() { error.for_good() } else { error }
        })
    }

    fn address(&self) -> Result<Address> {
        if let Some(run_dir) = &self.run_dir {
            return Ok(Address::of_run(run_dir)?);
        }
        let mut runs = self.kernel.clone().map_or_else(fuss_grpc::local_runs, |k| Ok(vec![k]))?;
        if runs.len() > 1 {
            let choices: String = runs.iter().map(|run| format!("\n  --kernel {run}")).collect();
            return Err(format!("several runs are going on. Choose one:{choices}").into());
        }
        Ok(runs.pop().ok_or("no run was found. Start one, or give its --run-dir or --kernel.")?)
    }

    pub async fn connect(&self) -> std::result::Result<Client, DialError> {
        Ok(self.find().await?.client)
    }

    async fn find(&self) -> std::result::Result<Found, DialError> {
        let address = self.address().map_err(|error| DialError::Absent(error.to_string()))?;
        let folder = self.credentials.as_deref().filter(|_| matches!(address, Address::Tcp(_)));
        let credentials = folder.map(Credentials::load).transpose().map_err(DialError::Refused)?;
        let client = dial(&address, credentials).await?;
        Ok(Found {
            client,
            socket: if let Address::Unix(path) = address { Some(path) } else { None },
        })
    }
}
