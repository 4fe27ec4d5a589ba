//! `fuss soccer batch`: many matches, and what they show.

mod folder;
mod plan;
mod playing;
mod plot;
mod statistics;
mod summary;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use libfuss::internal::Output;
use libfuss::{Program, Result};

use self::folder::Folder;
use self::plan::{Fixture, Plan, Shard};
use self::summary::Summary;
use super::configuration::Configuration;
use super::team_file::{self, BUILT_IN};

const MOST_MATCHES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// How many matches each team of --left plays against each of --right [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_MATCHES))]
    matches: Option<u32>,
    /// The team that is being tested, as for `match`. Repeat it to compare versions with the first
    /// [default: builtin]
    #[arg(long, value_name = "TEAM")]
    left: Vec<String>,
    /// An opponent; may be repeated [default: builtin]
    #[arg(long, value_name = "TEAM")]
    right: Vec<String>,
    /// The seed of the first match. The next has the next [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    seed: Option<u64>,
    /// Do not swap sides in every second match
    #[arg(long)]
    no_swap: bool,
    /// A match is invalid if a team has fewer players than this [default: 11]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=11))]
    need_players: Option<u8>,
    /// How long a cycle waits for an outside team's (done) [default: 5s]
    #[arg(long, value_name = "TIME|forever", value_parser = super::setup::time_or_forever)]
    synch_wait: Option<String>,
    /// rcssserver's options, such as server::half_time=60
    #[arg(value_name = "GROUP::NAME=VALUE", allow_negative_numbers = true)]
    parameters: Vec<String>,
    /// The folder for logs and results. A batch that is there goes on [default: batch-1, or the next]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// How many matches are played at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play only this share of the matches, such as 2/4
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

impl Arguments {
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
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
        playing::play(program, &folder, &due, jobs)?;
        let summary = Summary::new(&folder.plan, folder.results()?);
        summary.save(&folder)?;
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
        let before = saved.cloned().unwrap_or_else(|| Plan {
            format: plan::FORMAT,
            matches: 10,
            seed: RandomState::new().hash_one(()) >> 33,
            left: vec![BUILT_IN.into()],
            right: vec![BUILT_IN.into()],
            swap: true,
            need_players: 11,
            synch_wait: "5s".into(),
            parameters: Vec::new(),
            team_files: BTreeMap::new(),
        });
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
            need_players: self.need_players.unwrap_or(before.need_players),
            synch_wait: self.synch_wait.clone().unwrap_or(before.synch_wait),
            parameters: given_or(&self.parameters, &before.parameters),
            ..before
        };
        let teams = self.left.iter().chain(&self.right);
        for team in teams.filter(|team| *team != BUILT_IN) {
            plan.team_files.extend(team_file::of(team)?.map(|text| (team.clone(), text)));
        }
        let mut configuration = Configuration::default();
        configuration.read_arguments(&plan.parameters)?;
        if configuration.help.is_some() {
            return Err("for the parameters, see `fuss soccer match server::help`".into());
        }
        plan.check()?;
        Ok(plan)
    }
}
