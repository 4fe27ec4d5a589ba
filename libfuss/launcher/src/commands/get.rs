//! `get`: a block as JSON.

use fuss_client::Target;
use fuss_client::dial::answer;
use fuss_proto::kernel::DownloadRequest;
use fuss_sdk::Result;

use crate::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The block's name; `status` lists them
    block: String,
    #[command(flatten)]
    target: Target,
    /// Print it on one line
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub async fn execute(self) -> Result {
        let request = DownloadRequest { block: self.block, as_json: true };
        let block = answer(self.target.connect().await?.download(request)).await?;
        let json: serde_json::Value = serde_json::from_str(&block.json)?;
        let unit = if block.unit.is_empty() { String::new() } else { format!(" {}", block.unit) };
        Output::new(self.json)?.result(&json, format_args!("{json:#}{unit}"))
    }
}
