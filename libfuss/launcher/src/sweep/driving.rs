//! Handing a sweep's runs to its workers, and noting their outcomes.

use std::ffi::OsString;
use std::path::Path;
use std::{env, io};

use fskernel::{interrupt, with_advice};
use fskernel_core::Scenario;
use fuss_sdk::Result;
use fuss_study::Shard;
use fuss_study::crew::Crew;
use fuss_study::sweep::{Journal, Outcome, Outcomes, Plan, RunName};
use parking_lot::Mutex;
use serde_json::json;

use super::hired::Worker;
use super::line::{Brief, Job, Reply, Silence};
use super::options::Sweep;
use crate::scenario::resolve;
use crate::{Program, caller};

/// If so many runs, spread over all cases, fail alike and none has succeeded, the sweep stops.
const PROBES: u64 = 5;
/// Of a run whose worker is lost.
const TRIES: usize = 3;
const MOST_FAILURES_SHOWN: usize = 3;

pub struct Driver<'a> {
    options: &'a Sweep,
    plan: &'a Plan,
    folder: &'a Path,
    journal: &'a Journal,
    brief: Brief,
    /// What starts a worker.
    command: Vec<OsString>,
    verdicts: Mutex<Verdicts>,
}

#[derive(Default)]
struct Verdicts {
    /// A run has succeeded, or two have failed in different ways.
    has_hope: bool,
    /// The gist of each probe's failure.
    failures: Vec<String>,
    /// They wait until it is clear that the sweep goes on.
    unshown: Vec<String>,
    shown: usize,
}

impl<'a> Driver<'a> {
    pub fn new(
        program: &Program,
        options: &'a Sweep,
        plan: &'a Plan,
        scenario: &Scenario,
        folder: &'a Path,
        journal: &'a Journal,
    ) -> Result<Self> {
        let (here, other) = (env::current_dir()?, program.other_for(scenario));
        let from_here = |path: &Path| {
            path.strip_prefix(&here).map_or(path.into(), |rest| Path::new(".").join(rest))
        };
        let brief = Brief {
            plan: Plan {
                path: from_here(&plan.path),
                from: plan.from.as_deref().map(from_here),
                ..plan.clone()
            },
            program: other.map(|words| (words.clone(), from_here(scenario.folder()))),
            shows_output: options.rerun.is_some(),
            is_for_one_run: false,
            here: here.clone(),
        };
        let command = other.map_or_else(
            || program.own_command(),
            |words| resolve(scenario, scenario.folder(), words, &["program"]),
        )?;
        Ok(Self { options, plan, folder, journal, brief, command, verdicts: Mutex::default() })
    }

    pub fn drive(self) -> Result {
        let (plan, known) = (self.plan, Outcomes::read(self.folder, self.plan)?);
        self.verdicts.lock().has_hope = known.has_a_success() || self.options.rerun.is_some();
        let shard = self.options.shard.unwrap_or(Shard::WHOLE);
        let is_due = |run: RunName| match self.options.rerun {
            Some(only) => run == only,
            None => {
                plan.place_of(run).is_some_and(|place| shard.has(place))
                    && !known.has_succeeded(run)
            }
        };
        let due = || plan.run_names().filter(|&run| is_due(run));
        let count = due().count() as u64;
        let mut probes = Vec::from_iter(
            (0..PROBES)
                .flat_map(|it| due().nth((count.saturating_sub(1) * it / (PROBES - 1)) as usize)),
        );
        probes.dedup();
        // Seed by seed, so that a sweep that is cut short has all its cases.
        let jobs = |wanted: fn(bool) -> bool| {
            let (probes, is_due, folder) = (&probes, &is_due, self.folder);
            let has_any =
                move |seed: &u64| !wanted(true) || probes.iter().any(|run| run.seed == *seed);
            plan.seeds().filter(has_any).flat_map(move |seed| {
                plan.cases(folder).filter_map(move |case| {
                    let job = case.map(|(case, values)| (RunName { case, seed }, values));
                    job.map(|it| {
                        Some(it).filter(|(run, _)| is_due(*run) && wanted(probes.contains(run)))
                    })
                    .transpose()
                })
            })
        };
        let jobs = jobs(|is_probe| is_probe)
            .chain(jobs(|is_probe| !is_probe))
            .take_while(|_| !interrupt::has_come());
        let crew = Crew::new(self.options.jobs, count, "runs")?
            .telling(|line| caller::tell(json!({ "progress": line })));
        if self.options.through.is_none() && self.options.rerun.is_none() {
            crew.announce("run", self.folder)?;
        }
        crew.work_through(jobs, || {
            let (driver, crew, probes, mut worker) = (&self, &crew, &probes, None);
            move |(run, values)| {
                let folder = (!plan.logs.is_empty()).then(|| run.folder_in(driver.folder));
                let outcome = driver.perform(&mut worker, &Job { run, values, folder })?;
                outcome.map_or(Ok(()), |outcome| driver.note(outcome, probes, crew))
            }
        })
    }

    /// `None` if the sweep was interrupted.
    fn perform(&self, worker: &mut Option<Worker>, job: &Job) -> Result<Option<Outcome>> {
        let (mut has_been_ready, keeps_waiting) = (worker.is_some(), || !interrupt::has_come());
        for _ in 0..TRIES {
            let line = &mut match worker {
                Some(worker) => worker,
                None => worker.insert(self.hire()?),
            }
            .line;
            line.send(job);
            loop {
                match line.receive(keeps_waiting) {
                    Ok(Reply::Ready) => has_been_ready = true,
                    Ok(Reply::Done { outcome, .. }) => return Ok(Some(outcome)),
                    Ok(Reply::Refusal(reason)) => return Err(reason.into()),
                    Err(Silence::GivenUp) => return Ok(None),
                    Err(Silence::Closed) => break,
                }
            }
            let status = worker.take().and_then(|mut worker| worker.end());
            if let Some(code) = status.and_then(|it| it.code()).filter(|_| !has_been_ready) {
                return Err(format!(
                    "a worker ended with status {code} before its first run. See what it printed."
                )
                .into());
            }
        }
        Ok(Some(Outcome::failure(
            job.run,
            format!("its process was killed {TRIES} times. It may have run out of memory."),
        )))
    }

    fn hire(&self) -> Result<Worker> {
        let cannot_start =
            |error: io::Error| format!("cannot start a worker: {}", with_advice(&error));
        let worker = match &self.options.through {
            Some(socket) => Worker::through(socket),
            None => Worker::start(
                &self.command,
                self.brief.program.as_ref().map(|(_, folder)| &**folder),
            ),
        };
        Ok(worker.inspect(|worker| worker.line.send(&self.brief)).map_err(cannot_start)?)
    }

    fn note(&self, outcome: Outcome, probes: &[RunName], crew: &Crew) -> Result {
        self.journal.record(&outcome)?;
        let (mut verdicts, Outcome { run, error, .. }) = (self.verdicts.lock(), outcome);
        let Verdicts { has_hope, failures, unshown, shown } = &mut *verdicts;
        // Their numbers are most likely those of their cases.
        let gist = error
            .as_ref()
            .map(|it| it.replace(|c: char| c.is_ascii_digit() || ".-".contains(c), ""));
        *has_hope |= gist.as_ref().is_none_or(|gist| failures.iter().any(|other| other != gist));
        failures.extend(gist.filter(|_| probes.contains(&run)));
        match (error, failures.len()) {
            (Some(error), 1) if !*has_hope && probes.len() == 1 => {
                return Err(format!("the only run has failed: {error}").into());
            }
            (Some(error), count) if !*has_hope && count == probes.len() => {
                return Err(format!("the first {count} runs have all failed alike, so the sweep stops. Run {run}: {error}").into());
            }
            (Some(error), _) if *shown + unshown.len() < MOST_FAILURES_SHOWN => {
                unshown.push(format!("run {run} has failed: {error}"))
            }
            _ => {}
        }
        if *has_hope {
            *shown += unshown.len();
            unshown.drain(..).for_each(|failure| crew.warn(failure));
        }
        Ok(())
    }
}
