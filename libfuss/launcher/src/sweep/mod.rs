//! Many runs of one scenario. This process keeps the folder, and hands the runs to workers, each of
//! which does them in a copy of itself.

mod apart;
mod driving;
mod hired;
mod line;
mod options;
mod planning;
mod running;
mod showing;
mod worker;

use std::process::ExitCode;

use fskernel::signals::{self, ExitDelay};
use fskernel_core::INTERRUPTED_STATUS;
use fuss_sdk::Result;
use fuss_study::sweep::{Design, Journal, Outcomes, Plan, write_results};
use fuss_study::{Shard, folder};

use self::driving::Driver;
pub use self::options::{Subject, Sweep};
use self::planning::Planned;
pub use self::showing::show;
pub use self::worker::serve;
use crate::{Output, Program};

impl Sweep {
    /// Does the runs that are due, and prints the summary.
    pub fn execute(self, program: &Program, subject: Subject) -> Result<ExitCode> {
        let output = Output::new(self.json)?;
        let existing = |path: &std::path::PathBuf| -> Result<Plan> {
            Ok(Plan::load(path)?.ok_or_else(|| {
                format!("{} has no sweep.json, so it is no sweep", path.display())
            })?)
        };
        let shards = self.merge.iter().map(existing).collect::<Result<Vec<_>>>()?;
        let here = self
            .run_dir
            .as_ref()
            .zip(self.run_dir.as_deref().map(Plan::load).transpose()?.flatten());
        // One that has nothing to lose gives way, so that a mistake can be put right in its folder.
        let gives_way = match &here {
            Some((path, plan)) => {
                subject.scenario.is_some() && self.rerun.is_none() && Journal::is_blank(path, plan)?
            }
            None => false,
        };
        let here = here.filter(|_| !gives_way);
        if let (Some(path), Some(_), None) = (&self.run_dir, self.rerun, &here) {
            existing(path)?;
        }
        let saved =
            here.iter().map(|(path, plan)| (*path, plan)).chain(self.merge.iter().zip(&shards));
        let Planned { plan, scenario, design } =
            self.plan(program, &subject, saved.clone().next())?;
        saved.into_iter().try_for_each(|(path, other)| plan.check_same(other, path))?;
        if let Some(run) = self.rerun.filter(|&run| plan.place_of(run).is_none()) {
            return Err(format!(
                "the sweep has no run {run}. Give one from the column `run` of its results.csv."
            )
            .into());
        }
        let folder = folder::make(self.run_dir.as_deref(), "sweep")?;
        if gives_way {
            Journal::clear(&folder)?;
        }
        let journal = Journal::open(&folder, self.shard.unwrap_or(Shard::WHOLE))?;
        match (design, self.merge.first()) {
            (Some(design), _) => design.save(&folder)?,
            (None, Some(shard)) if plan.design.is_some() => Design::carry_over(shard, &folder)?,
            (None, _) => {}
        }
        plan.save(&folder)?;
        signals::listen(false)?;
        let _delay = ExitDelay::begin();
        let driven = match self.merge.is_empty() {
            true => Driver::new(program, &self, &plan, &scenario, &folder, &journal)
                .and_then(Driver::drive),
            false => self.merge.iter().try_for_each(|shard| {
                merge(
                    Outcomes::read(shard, &plan)?,
                    Outcomes::read(&folder, &plan)?,
                    &plan,
                    &journal,
                )
            }),
        };
        let summary = write_results(&folder, &plan);
        let summary = driven.and(summary)?;
        output.result(&summary, &summary)?;
        Ok(if fskernel::interrupt::has_come() {
            INTERRUPTED_STATUS.into()
        } else if summary.failed > 0 && self.through.is_none() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

/// The shard's logs stay where they are.
fn merge(mut shard: Outcomes, own: Outcomes, plan: &Plan, journal: &Journal) -> Result {
    for run in plan.run_names().filter(|&run| !own.has_succeeded(run)) {
        shard.get(run)?.iter().try_for_each(|outcome| journal.record(outcome))?;
    }
    Ok(())
}
