//! What a batch needs to know of a game.

use std::path::Path;
use std::process::Command;

use fuss_sdk::Result;

use crate::plan::Plan;

/// A game's own options for its batches. Its `match` command takes `--seed`, `--run-dir`,
/// `--single-process` and `--json`, and prints a `digest`, and a `score` for `left` and `right`.
pub trait Game: clap::Args + 'static {
    /// Its subcommand.
    const NAME: &str;
    /// What is played if the command line does not say.
    const MATCHES: u32;
    const VERSIONS: &[&str];
    const OPPONENTS: &[&str];

    /// Whether a match with this error has waited in vain for a team to start.
    fn is_no_show(_error: &str) -> bool {
        false
    }

    /// For a team of a league.
    fn check_name(_name: &str) -> Result {
        Ok(())
    }

    /// Lays the options over a plan, and checks it. `teams` are those that were just given.
    fn settle(&self, plan: &mut Plan, teams: &[&String]) -> Result;

    /// Adds the teams and options of one match, which has this folder. The left team is the first.
    fn prepare(plan: &Plan, teams: [Entrant; 2], folder: &Path, command: &mut Command) -> Result;
}

pub struct Entrant<'a> {
    /// As it was given.
    pub team: &'a str,
    /// Such as A or X2, or its name in a league.
    pub name: String,
}
