//! What a batch and a league have in common: their options, their folder, and playing.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use fuss_launcher::{Output, Program};
use fuss_sdk::Result;
use fuss_study::Shard;

use crate::folder::{FORMAT, Folder, LEAGUE_FORMAT};
use crate::game::Game;
use crate::plan::{Fixture, Plan};
use crate::standings::Standings;
use crate::summary::Summary;
use crate::{playing, plot, sheets};

pub const MOST_MATCHES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Conduct<G: Game> {
    /// The seed of the first match. The next has the next [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    seed: Option<u64>,
    /// Do not swap sides in every second match
    #[arg(long)]
    no_swap: bool,
    #[command(flatten)]
    game: G,
    /// The folder for logs and results. A batch that is there goes on [default: batch-1 or league-1, or the next]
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

/// Who plays, as the command line has it. What it leaves out is as it was.
pub struct Entries {
    pub is_league: bool,
    pub matches: Option<u32>,
    pub left: Vec<String>,
    pub right: Vec<String>,
    pub names: Vec<String>,
}

impl<G: Game> Conduct<G> {
    pub fn execute(self, program: &Program, entries: &Entries) -> Result<ExitCode> {
        let output = Output::new(self.json)?;
        let shards =
            self.merge.iter().map(|path| Folder::existing(path)).collect::<Result<Vec<_>>>()?;
        let saved = self.run_dir.as_deref().map(Folder::plan_in).transpose()?.flatten();
        let plan =
            self.plan(entries, saved.as_ref().or(shards.first().map(|shard| &shard.plan)))?;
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
        report(&folder, output)
    }

    /// What the command line leaves out is as it was. Only the number of matches may grow.
    fn plan(&self, entries: &Entries, saved: Option<&Plan>) -> Result<Plan> {
        if saved.is_none() && self.shard.is_some() && self.seed.is_none() {
            return Err("shards must have the same seeds. Give each the same --seed.".into());
        }
        let owned = |teams: &[&str]| teams.iter().map(|&team| team.into()).collect();
        let before = saved.cloned().unwrap_or_else(|| Plan {
            format: if entries.is_league { LEAGUE_FORMAT } else { FORMAT },
            game: G::NAME.into(),
            matches: G::MATCHES,
            seed: RandomState::new().hash_one(()) >> 33,
            left: owned(G::VERSIONS),
            right: owned(G::OPPONENTS),
            names: Vec::new(),
            swap: true,
            options: BTreeMap::new(),
            parameters: Vec::new(),
            team_files: BTreeMap::new(),
        });
        if before.game != G::NAME {
            let game = before.game.escape_debug();
            return Err(format!("that is a batch of another game. Use `fuss {game} batch`.").into());
        }
        if saved.is_some() && before.is_league() != entries.is_league {
            let kind = before.kind();
            return Err(format!("that is a {kind}. Use `fuss {} {kind}`.", G::NAME).into());
        } else if entries.is_league && before.names.len().max(entries.names.len()) < 2 {
            return Err("a league needs two teams or more. Give each as --team NAME=TEAM.".into());
        }
        if saved.is_some() && entries.matches.is_some_and(|count| count < before.matches) {
            let count = before.matches;
            return Err(format!("the batch has --matches {count}, and can only grow.").into());
        }
        let given_or = |given: &Vec<String>, before: &Vec<String>| {
            if given.is_empty() { before } else { given }.clone()
        };
        let mut plan = Plan {
            matches: entries.matches.unwrap_or(before.matches),
            seed: self.seed.unwrap_or(before.seed),
            left: given_or(&entries.left, &before.left),
            right: given_or(&entries.right, &before.right),
            names: given_or(&entries.names, &before.names),
            swap: before.swap && !self.no_swap,
            ..before
        };
        self.game.settle(&mut plan, &Vec::from_iter(entries.left.iter().chain(&entries.right)))?;
        plan.check()?;
        Ok(plan)
    }
}

/// Writes the summary into the folder, with the tables and the plot, and prints it.
fn report(folder: &Folder, output: Output) -> Result<ExitCode> {
    let (plan, results) = (&folder.plan, folder.results()?);
    let write_pairings = |pairings| {
        folder.write("summary.csv", &sheets::pairings(pairings)?)?;
        folder.write("summary.svg", plot::draw(pairings)?.as_bytes())
    };
    folder.write("matches.csv", &sheets::matches(plan, &results)?)?;
    let footer = format!("Logs, tables and a plot are in {}", folder.path.display());
    let (standings, summary);
    if plan.is_league() {
        standings = Standings::new(plan, &results);
        folder.write("summary.json", &serde_json::to_vec_pretty(&standings)?)?;
        folder.write("table.csv", &sheets::table(&standings.table)?)?;
        write_pairings(&standings.pairings)?;
        output.result(&standings, format!("{standings}\n{footer}"))?;
    } else {
        summary = Summary::new(plan, &results);
        folder.write("summary.json", &serde_json::to_vec_pretty(&summary)?)?;
        write_pairings(&summary.pairings)?;
        output.result(&summary, format!("{summary}\n{footer}"))?;
    }
    let is_valid = results.values().all(|outcome| outcome.goals.is_some());
    Ok(if is_valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
