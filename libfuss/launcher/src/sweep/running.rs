//! One run of a sweep, in the cheapest way that its modules allow.

use fskernel::{KernelOptions, LogRequest};
use fskernel_core::{Kernel, ModuleSpec, Pace, Report, Scenario};
use fuss_sdk::Result;
use fuss_stepper::Stepper;
use fuss_study::sweep::{Outcome, Plan};
use serde_json::json;

use super::line::{Job, Reply};
use crate::warm::Warmth;
use crate::{Launch, Program, Run};

pub fn run(
    program: &Program,
    plan: &Plan,
    scenario: Scenario,
    job: &Job,
    warmth: &Warmth,
) -> Reply {
    let done = || -> Result<Reply> {
        let scenario = scenario.with(&plan.overrides(&job.values))?;
        let dates = scenario.dates();
        let (report, figures) = measure(program, scenario, options(plan, job)?, warmth)?;
        let mut figures = figures.into_iter();
        let measures = plan.measures.iter().map(|column| {
            let figure = column.measure.as_ref().and_then(|_| figures.next()?);
            figure.map(|figure| format!("{figure:?}")).unwrap_or_default()
        });
        let outcome = Outcome {
            run: job.run,
            measures: measures.collect(),
            digest: Some(report.digest.clone()),
            error: None,
        };
        let is_wanted = plan.measures.iter().any(|column| column.measure.is_none());
        Ok(Reply::Done {
            outcome,
            report: is_wanted.then(|| json!({ "report": report, "dates": dates })),
        })
    };
    done().unwrap_or_else(|error| Reply::Done {
        outcome: Outcome::failure(job.run, error),
        report: None,
    })
}

fn options(plan: &Plan, job: &Job) -> Result<KernelOptions> {
    let measures = plan.measures.iter().flat_map(|column| &column.measure);
    Ok(KernelOptions {
        seed: Some(job.run.seed),
        steps: plan.steps,
        until: plan.until,
        pace: Some(Pace::Unpaced),
        run_dir: job.folder.clone(),
        log: plan.logs.iter().map(|block| LogRequest::of(block)).collect(),
        wide: plan.wide,
        restore: plan.from.clone(),
        measures: measures.map(|text| text.parse()).collect::<std::result::Result<_, _>>()?,
        ..KernelOptions::default()
    })
}

fn measure(
    program: &Program,
    scenario: Scenario,
    mut kernel: KernelOptions,
    warmth: &Warmth,
) -> Result<(Report, Vec<Option<f64>>)> {
    let is_plain = |spec: &ModuleSpec| {
        spec.command.is_none()
            && !spec.is_isolated()
            && !spec.optional
            && program.catalogue.maker(&spec.kind).is_ok_and(|maker| !maker.is_edge)
    };
    // Threads and a socket would cost more than many runs do.
    let needs_no_server = kernel.log.is_empty()
        && scenario.phases.is_empty()
        && scenario.modules.values().all(is_plain);
    let (steps, until) = (kernel.steps, kernel.until);
    let (report, figures) = if needs_no_server {
        kernel.paused = true;
        let stepper = Stepper::start(kernel.kernel_for(scenario)?, &program.catalogue)?;
        stepper.step(u64::MAX)?;
        (stepper.look(|kernel| kernel.report(Vec::new()))?, stepper.look(Kernel::measurements)?)
    } else {
        let launch = Launch { kernel, single_process: true, ..Launch::default() };
        let run = Run::warmly(program, scenario, &launch, warmth)?;
        (run.finish()?.0, run.look(Kernel::measurements)?)
    };
    match (&report.unsaved, report.lost_input.first_key_value()) {
        _ if report.interrupted => Err("it was interrupted".into()),
        _ if steps.is_some_and(|it| report.steps > it) || until.is_some_and(|it| report.time > it) => {
            Err("the checkpoint is past the limit already. Count --until and --steps from the start of the warm-up.".into())
        }
        (Some(unsaved), _) => Err(unsaved.clone().into()),
        (_, Some((module, step))) => {
            Err(format!("module `{module}` was lost at step {step}, with some of its input").into())
        }
        (None, None) => Ok((report, figures)),
    }
}
