//! The files that follow from a sweep's outcomes. They are written as a stream, case by case.

use std::io::Write;
use std::path::Path;

use fskernel::Result;
use fuss_text::{as_cell, printable};

use super::journal::{Outcome, Outcomes};
use super::plan::{Plan, RunName};
use super::plot;
use super::summary::{Case, Summary, Tally, unquoted};
use crate::folder;

type Table<'a> = csv::Writer<&'a mut dyn Write>;

/// `results.csv`, `summary.csv` and `summary.svg`.
pub fn write_results(folder: &Path, plan: &Plan) -> Result<Summary> {
    let (mut outcomes, mut summary, mut tally) =
        (Outcomes::read(folder, plan)?, Summary::new(folder, plan), Tally::default());
    let mut write_both = |mut runs: Table, mut cases: Table| -> Result {
        write_headers(plan, &mut runs, &mut cases)?;
        for case in plan.cases(folder) {
            let (number, values) = case?;
            let cells = Vec::from_iter(values.iter().map(|value| cell_of(value)));
            tally.begin(plan.measures.len());
            for seed in plan.seeds() {
                let Some(outcome) = outcomes.get(RunName { case: number, seed })? else { continue };
                runs.write_record(cells.iter().cloned().chain(row_of_run(plan, &outcome)))?;
                tally.add(&outcome);
            }
            if let Some(case) = tally.finish(number, &values) {
                cases.write_record(cells.into_iter().chain(row_of_case(&case)))?;
                summary.add(case);
            }
        }
        Ok(runs.flush().and(cases.flush())?)
    };
    folder::write(&folder.join("results.csv"), |runs| {
        folder::write(&folder.join("summary.csv"), |cases| {
            write_both(Table::from_writer(runs), Table::from_writer(cases))
        })
    })?;
    if let Some(svg) = plot::draw(plan, &summary.sample)? {
        folder::write(&folder.join("summary.svg"), |file| Ok(file.write_all(svg.as_bytes())?))?;
        summary.has_plot = true;
    }
    Ok(summary)
}

fn write_headers(plan: &Plan, runs: &mut Table, cases: &mut Table) -> Result {
    let (factors, measures) =
        (|| plan.factors().map(|it| &*it.column), || plan.measures.iter().map(|it| &*it.name));
    runs.write_record(
        factors().chain(["seed"]).chain(measures()).chain(["digest", "error", "run"]).map(as_cell),
    )?;
    let estimates = measures()
        .flat_map(|name| ["", " low", " high"].map(|end| as_cell(&format!("{name}{end}"))));
    Ok(cases.write_record(factors().chain(["runs", "failed"]).map(as_cell).chain(estimates))?)
}

fn row_of_run(plan: &Plan, Outcome { run, measures, digest, error }: &Outcome) -> Vec<String> {
    let figure = |index| {
        measures
            .get(index)
            .filter(|it: &&String| it.parse::<f64>().is_ok())
            .cloned()
            .unwrap_or_default()
    };
    let digest =
        digest.clone().filter(|it| it.chars().all(|c| c.is_ascii_hexdigit())).unwrap_or_default();
    let error = as_cell(&printable(error.as_deref().unwrap_or_default()));
    let figures = (0..plan.measures.len()).map(figure);
    [run.seed.to_string()]
        .into_iter()
        .chain(figures)
        .chain([digest, error, run.to_string()])
        .collect()
}

fn row_of_case(case: &Case) -> impl Iterator<Item = String> {
    let figures = case.measures.iter().flat_map(|it| [it.value, it.low, it.high]);
    let figures = figures.map(|figure| figure.map(|it| format!("{it:?}")).unwrap_or_default());
    [case.runs, case.failed].map(|count| count.to_string()).into_iter().chain(figures)
}

fn cell_of(value: &str) -> String {
    let is_plain =
        value.parse::<f64>().is_ok_and(f64::is_finite) || ["true", "false"].contains(&value);
    if is_plain { value.into() } else { as_cell(&unquoted(value)) }
}
