//! `checkpoint`: the state of a run, into a file on this machine.

use std::io::Write;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use fskernel::{survive_the_file_size_limit, write_atomically};
use fuss_proto::kernel::{CheckpointPiece, CheckpointRequest, GetStatusRequest};
use serde_json::json;
use tokio_stream::StreamExt;

use super::status::summary;
use crate::Result;
use crate::launch::Output;
use crate::launch::dial::{answer, refusal};
use crate::launch::target::Target;

/// A step may take any time, so after this we only say what the run waits for.
const QUIET_WAIT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write. One that is there is replaced only by a whole new one
    file: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub async fn execute(self) -> Result {
        let mut client = self.target.connect().await?;
        let mut onlooker = client.clone();
        let mut call = pin!(client.checkpoint(CheckpointRequest {}));
        let response = match tokio::time::timeout(QUIET_WAIT, &mut call).await {
            Ok(response) => response,
            Err(_) => {
                let status = answer(onlooker.get_status(GetStatusRequest {})).await?;
                tracing::info!("the checkpoint follows this step: {}", summary(&status));
                call.await
            }
        };
        let pieces = response.map_err(refusal)?.into_inner();
        let pieces: Vec<CheckpointPiece> =
            pieces.collect::<std::result::Result<_, _>>().await.map_err(refusal)?;
        let step = pieces.first().ok_or("the kernel sent no checkpoint")?.step;
        survive_the_file_size_limit()?;
        write_atomically(&self.file, |mut file| {
            pieces.iter().try_for_each(|p| file.write_all(&p.data))
        })?;
        let text = format!("saved step {step} in {}", self.file.display());
        Output::new(self.json)?.result(&json!({ "step": step }), text)
    }
}
