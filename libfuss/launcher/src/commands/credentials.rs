//! `credentials`: a token and a certificate.

use std::path::PathBuf;

use fuss_grpc::Credentials;
use fuss_sdk::Result;

use crate::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make only a token, for a network that nobody else can listen to
    #[arg(long)]
    no_tls: bool,
}

impl Arguments {
    pub fn execute(self) -> Result {
        Credentials::create(&self.folder, !self.no_tls)?;
        let folder = self.folder.display();
        let key = if self.no_tls { "" } else { " Only the kernel's host needs key.pem." };
        Output::new(false)?.line(format!(
            "made {folder}. Copy it to each host, and give --credentials {folder} there.{key}"
        ))
    }
}
