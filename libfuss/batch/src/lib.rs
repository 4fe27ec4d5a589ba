//! The `batch` and `league` commands of any game: many matches, and what they show.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod conduct;
mod folder;
mod game;
mod outcome;
mod plan;
mod playing;
mod plot;
mod rating;
mod sheets;
mod standings;
mod statistics;
mod summary;
mod text;

use std::process::ExitCode;

use fuss_launcher::Program;
use fuss_sdk::Result;

use crate::conduct::{Conduct, Entries, MOST_MATCHES};
pub use crate::game::{Entrant, Game};
pub use crate::plan::Plan;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments<G: Game> {
    #[arg(help = format!("How many matches each team of --left plays against each of --right [default: {}]", G::MATCHES))]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_MATCHES))]
    matches: Option<u32>,
    #[arg(help = format!("The team that is being tested, as for `match`. Repeat it to compare versions with the first [default: {}]", G::VERSIONS.join(", ")))]
    #[arg(long, value_name = "TEAM")]
    left: Vec<String>,
    #[arg(help = format!("An opponent; may be repeated [default: {}]", G::OPPONENTS.join(", ")))]
    #[arg(long, value_name = "TEAM")]
    right: Vec<String>,
    #[command(flatten)]
    conduct: Conduct<G>,
}

impl<G: Game> Arguments<G> {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let Self { matches, left, right, conduct } = self;
        conduct.execute(
            program,
            &Entries { is_league: false, matches, left, right, names: Vec::new() },
        )
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct League<G: Game> {
    /// A team, as for `match`, with the name that it has in the table and in logs; repeat it for each
    #[arg(long = "team", value_name = "NAME=TEAM", value_parser = named::<G>)]
    teams: Vec<(String, String)>,
    #[arg(help = format!("How many matches each team plays against each other [default: {}]", G::MATCHES))]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_MATCHES))]
    matches: Option<u32>,
    #[command(flatten)]
    conduct: Conduct<G>,
}

impl<G: Game> League<G> {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let (names, teams): (_, Vec<_>) = self.teams.into_iter().unzip();
        let (matches, left, right) = (self.matches, teams.clone(), teams);
        self.conduct.execute(program, &Entries { is_league: true, matches, left, right, names })
    }
}

fn named<G: Game>(text: &str) -> Result<(String, String)> {
    let parts = text.split_once('=').filter(|(_, team)| !team.trim().is_empty());
    let (name, team) = parts.ok_or("give a name and a team, as in mine=builtin")?;
    G::check_name(name.trim()).map(|()| (name.trim().into(), team.trim().into()))
}
