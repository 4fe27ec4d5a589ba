//! The `batch` command of any game: many matches, and what they show.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod folder;
mod game;
mod outcome;
mod plan;
mod playing;
mod plot;
mod sheets;
mod statistics;
mod summary;
mod text;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use fuss_launcher::{Output, Program};
use fuss_sdk::Result;
use fuss_study::Shard;

use crate::folder::Folder;
pub use crate::game::{Entrant, Game};
use crate::plan::Fixture;
pub use crate::plan::Plan;
use crate::summary::Summary;

const MOST_MATCHES: i64 = 1_000_000;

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
    /// The seed of the first match. The next has the next [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    seed: Option<u64>,
    /// Do not swap sides in every second match
    #[arg(long)]
    no_swap: bool,
    #[command(flatten)]
    game: G,
    /// The folder for logs and results. A batch that is there goes on [default: batch-1, or the next]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// How many matches are played at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play only this shard of the matches, such as 2/4
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play only this match, such as A-X-7, again
    #[arg(long, value_name = "MATCH", requires = "run_dir", conflicts_with = "shard")]
    rerun: Option<String>,
    /// Play nothing, and gather the results of these shards' folders
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["shard", "rerun"])]
    merge: Vec<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

impl<G: Game> Arguments<G> {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let output = Output::new(self.json)?;
        let shards =
            self.merge.iter().map(|path| Folder::existing(path)).collect::<Result<Vec<_>>>()?;
        let saved = self.run_dir.as_deref().map(Folder::plan_in).transpose()?.flatten();
        let plan = self.plan(saved.as_ref().or(shards.first().map(|shard| &shard.plan)))?;
        if let (Some(path), Some(_)) = (&self.run_dir, &self.rerun) {
            Folder::existing(path)?;
        }
        shards.iter().try_for_each(|shard| plan.check_same(&shard.plan, &shard.path))?;
        let rerun = self.rerun.as_deref().map(|name| plan.fixture(name)).transpose()?;
        let folder = Folder::create(self.run_dir.as_deref(), plan)?;
        shards.iter().try_for_each(|shard| folder.take_from(shard))?;
        let due: Vec<Fixture> = match rerun {
            Some(fixture) => vec![fixture],
            None if shards.is_empty() => folder.unplayed(self.shard.unwrap_or(Shard::WHOLE))?,
            None => Vec::new(),
        };
        playing::play::<G>(program, &folder, &due, self.jobs)?;
        let summary = summarise(&folder)?;
        output.result(
            &summary,
            format!("{summary}\nLogs, tables and a plot are in {}", folder.path.display()),
        )?;
        Ok(if summary.total.invalid > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// What the command line leaves out is as it was. Only the number of matches may grow.
    fn plan(&self, saved: Option<&Plan>) -> Result<Plan> {
        if saved.is_none() && self.shard.is_some() && self.seed.is_none() {
            return Err("shards must have the same seeds. Give each the same --seed.".into());
        }
        let owned = |teams: &[&str]| teams.iter().map(|&team| team.into()).collect();
        let before = saved.cloned().unwrap_or_else(|| Plan {
            format: folder::FORMAT,
            game: G::NAME.into(),
            matches: G::MATCHES,
            seed: RandomState::new().hash_one(()) >> 33,
            left: owned(G::VERSIONS),
            right: owned(G::OPPONENTS),
            swap: true,
            options: BTreeMap::new(),
            parameters: Vec::new(),
            team_files: BTreeMap::new(),
        });
        if before.game != G::NAME {
            let game = before.game.escape_debug();
            return Err(format!("that is a batch of another game. Use `fuss {game} batch`.").into());
        }
        if saved.is_some() && self.matches.is_some_and(|count| count < before.matches) {
            let count = before.matches;
            return Err(format!("the batch has --matches {count}, and can only grow.").into());
        }
        let given_or = |given: &Vec<String>, before: &Vec<String>| {
            if given.is_empty() { before } else { given }.clone()
        };
        let mut plan = Plan {
            matches: self.matches.unwrap_or(before.matches),
            seed: self.seed.unwrap_or(before.seed),
            left: given_or(&self.left, &before.left),
            right: given_or(&self.right, &before.right),
            swap: before.swap && !self.no_swap,
            ..before
        };
        self.game.settle(&mut plan, &Vec::from_iter(self.left.iter().chain(&self.right)))?;
        plan.check()?;
        Ok(plan)
    }
}

/// Also writes it into the folder, with the tables and the plot.
fn summarise(folder: &Folder) -> Result<Summary> {
    let results = folder.results()?;
    let summary = Summary::new(&folder.plan, &results);
    folder.write("summary.json", &serde_json::to_vec_pretty(&summary)?)?;
    folder.write("summary.csv", &sheets::pairings(&summary.pairings)?)?;
    folder.write("matches.csv", &sheets::matches(&folder.plan, &results)?)?;
    folder.write("summary.svg", plot::draw(&summary.pairings)?.as_bytes())?;
    Ok(summary)
}
