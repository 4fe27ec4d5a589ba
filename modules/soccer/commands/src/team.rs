//! `fuss soccer team`: the built-in team, as a client of any server.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;

use fuss_soccer_team::{Agreement, Team, tactics};
use fuss_soccer_wire::agent::team_name;
use libfuss::Result;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// The server's name or IP address
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The server's port for players
    #[arg(long, default_value_t = 6000, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// The team's name, which must differ from its opponent's
    #[arg(long, default_value = "FUSS", value_parser = team_name)]
    name: String,
    /// A team file, with what differs from the built-in formations, roles and set plays
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self) -> Result<ExitCode> {
        let server = self.server()?;
        let agreement = match &self.file {
            Some(path) => crate::team_file::read(path)?.1,
            None => Agreement::default(),
        };
        let joined = Team::join(server, &self.name, agreement).map_err(|error| {
            format!("cannot join the server at {server}: {error}. Check --host and --port, and that no other team has this --name.")
        });
        let team = joined?;
        tracing::info!("{} has joined the server at {server}", self.name);
        let played = team.play(tactics::decide);
        played.map_err(|error| format!("cannot play on against {server}: {error}"))?;
        Ok(ExitCode::SUCCESS)
    }

    /// IPv4 if the host has it, since rcssserver has nothing else.
    fn server(&self) -> Result<SocketAddr> {
        let Self { host, port, .. } = self;
        let found = (host.as_str(), *port).to_socket_addrs();
        let address = found.into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
        address.ok_or_else(|| format!("cannot find the host {host:?}. Check --host.").into())
    }
}
