//! A sweep's folder in the browser.

use std::path::Path;
use std::thread;
use std::time::Duration;

use fskernel::{interrupt, signals};
use fskernel_core::Scenario;
use fuss_sdk::Result;
use fuss_study::sweep::{Outcomes, Plan, RunName, unquoted};
use fuss_viewer::{Run, Study, StudyRun, Subject, Viewer};

use crate::watch::zone_of;

const MOST_RUNS: usize = 20_000;

/// Until Ctrl-C.
pub fn show(folder: &Path, port: u16) -> Result {
    let name = folder.display().to_string();
    let plan = Plan::load(folder)?.ok_or_else(|| {
        format!("{name} has no sweep.json. Give a sweep's --run-dir, a recording or a game log.")
    })?;
    let runs = finished_runs(folder, &plan)?;
    let (shown, all) = (runs.len(), plan.runs());
    let study = Study {
        factors: plan.factors().map(|it| it.column.clone()).collect(),
        measures: plan.measures.iter().map(|it| it.name.clone()).collect(),
        runs,
        zone: Scenario::parse(&plan.path, &plan.scenario).ok().as_ref().and_then(zone_of),
    };
    let subject = Subject { title: Some(name), ..Subject::default() };
    signals::listen(false)?;
    let viewer = Viewer::start(fuss_viewer::listen(port)?, Run::new(subject), Some(study))?;
    match shown {
        _ if shown as u64 == all => {}
        MOST_RUNS => {
            viewer.warn(format!("These are the first {shown} of {all} runs. results.csv has all."))
        }
        _ => viewer
            .warn(format!("Only {shown} of the {all} runs had been done when this was opened.")),
    }
    while !interrupt::has_come() {
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

fn finished_runs(folder: &Path, plan: &Plan) -> Result<Vec<StudyRun>> {
    let (mut outcomes, mut runs) = (Outcomes::read(folder, plan)?, Vec::new());
    for case in plan.cases(folder) {
        let (case, values) = case?;
        for run in plan.seeds().map(|seed| RunName { case, seed }) {
            let Some(outcome) = outcomes.get(run)? else { continue };
            runs.push(StudyRun {
                name: run.to_string(),
                values: values.iter().map(|it| unquoted(it)).collect(),
                seed: run.seed.to_string(),
                measures: outcome.measures,
                error: outcome.error,
                logs: Some(run.folder_in(folder)).filter(|it| it.is_dir()),
            });
            if runs.len() == MOST_RUNS {
                return Ok(runs);
            }
        }
    }
    Ok(runs)
}
