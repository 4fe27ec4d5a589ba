//! `checkpoint`: the state of a run, into a file on this machine.

use std::io::Write;
use std::path::PathBuf;
use std::pin::pin;

use fskernel::signals::survive_the_file_size_limit;
use fskernel::{remove_leftovers, save_checkpoint, target_of};
use fuss_client::Target;
use fuss_client::dial::{ANSWER_PATIENCE, SILENCE, answer, refusal, within};
use fuss_proto::kernel::{CheckpointRequest, GetStatusRequest};
use fuss_sdk::Result;
use serde_json::json;

use super::status::summary;
use crate::Output;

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
        let kernel = answer(onlooker.get_status(GetStatusRequest {})).await?.pid;
        let target = target_of(&self.file).unwrap_or_default();
        let path = target.to_str().unwrap_or_default().into();
        let (mut call, mut patience) =
            (pin!(client.checkpoint(CheckpointRequest { path })), SILENCE);
        // A step may take any time, so we wait for as long as the kernel says what for.
        let mut stream = loop {
            if let Some(response) = within(patience, &mut call).await {
                break response.map_err(refusal)?.into_inner();
            }
            let status = answer(onlooker.get_status(GetStatusRequest {})).await?;
            tracing::info!("the checkpoint follows this step: {}", summary(&status));
            patience = ANSWER_PATIENCE;
        };
        let (mut pieces, silence) = (Vec::new(), "the kernel has stopped sending the checkpoint");
        while let Some(piece) =
            within(ANSWER_PATIENCE, stream.message()).await.ok_or(silence)?.map_err(refusal)?
        {
            pieces.push(piece);
        }
        let step = pieces.first().ok_or("the kernel sent no checkpoint")?.step;
        survive_the_file_size_limit()?;
        target.parent().inspect(|folder| remove_leftovers(folder));
        save_checkpoint(&self.file, kernel, |mut file| {
            pieces.iter().try_for_each(|piece| file.write_all(&piece.data))
        })?;
        let text = format!("saved step {step} in {}", self.file.display());
        Output::new(self.json)?.result(&json!({ "step": step }), text)
    }
}
