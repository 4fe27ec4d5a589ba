//! Finding and dialling the kernel that a command is meant for.

use std::path::PathBuf;
use std::time::Duration;

use fskernel::Address;
use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::kernel_client::KernelClient;
use tonic::transport::{Channel, Endpoint};

use crate::Result;

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);

pub type Client = KernelClient<Channel>;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Target {
    /// The folder that the run was given [default: your only run on this machine]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The kernel's address: unix:PATH or HOST:PORT
    #[arg(long, value_name = "ADDRESS", env = super::KERNEL_VARIABLE)]
    kernel: Option<Address>,
}

impl Target {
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

    pub async fn connect(&self) -> Result<Client> {
        let address = self.address()?;
        let endpoint = Endpoint::from_shared(address.uri())?;
        let channel = endpoint.connect_timeout(CONNECT_PATIENCE).timeout(ANSWER_PATIENCE);
        let channel = channel.connect().await;
        let channel = channel.map_err(|_| format!("no kernel answers at {address}"))?;
        Ok(KernelClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES))
    }
}

/// The answer to a call, or the kernel's own words for why there is none.
pub fn answer<T>(response: std::result::Result<tonic::Response<T>, tonic::Status>) -> Result<T> {
    Ok(response.map_err(|status| status.message().to_owned())?.into_inner())
}
