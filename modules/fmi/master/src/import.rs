//! The scenario that runs an FMU's default experiment, or a system.

use std::path::Path;

use fuss_sdk::Result;
use fuss_text::{IN_NAMES, as_name};
use toml::{Table, toml};

use crate::archive::Archive;
use crate::description::{Description, Experiment};
use crate::ssp;

/// A step that nothing suggests divides the run into at least so many.
const LEAST_STEPS: f64 = 500.0;

fn is_fmu(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("fmu"))
}

/// What `fuss check` shows of the file itself.
pub fn describe(path: &Path) -> Result<String> {
    let described = || Ok(Description::of(&mut Archive::open(path)?)?.to_string());
    if is_fmu(path) {
        described().map_err(|fault| in_file(path, fault))
    } else {
        scenario_of(path, true)
    }
}

/// Its text, as if it were in the file's folder. `isolate` is the key of that name.
pub fn scenario_of(path: &Path, isolate: bool) -> Result<String> {
    let made = || {
        let (mut modules, experiment) = if is_fmu(path) { lone(path)? } else { ssp::read(path)? };
        let Experiment { start, stop, step, .. } = experiment;
        // Some tools leave rubbish there.
        let start = start.filter(|start| start.abs() >= 1e-9).unwrap_or(0.0);
        let stop = stop.unwrap_or(start + 1.0);
        let until = std::time::Duration::try_from_secs_f64(stop - start.min(0.0))
            .ok()
            .filter(|_| stop > start);
        let until = until.ok_or("its default experiment stops before it starts")?;
        for section in modules.iter_mut().filter_map(|(_, it)| it.as_table_mut()) {
            section.extend((start != 0.0).then(|| ("start_time".into(), start.into())));
            section.extend((!isolate).then(|| ("isolate".into(), false.into())));
        }
        let (until, step) = (
            humantime::format_duration(until).to_string(),
            step.unwrap_or_else(|| round_step(stop - start)),
        );
        Ok(toml::to_string(&toml! { until = until
            step = step
            modules = modules
        })?)
    };
    made().map_err(|fault| in_file(path, fault))
}

fn lone(path: &Path) -> Result<(Table, Experiment)> {
    let description = Description::of(&mut Archive::open(path)?)?;
    let [name, file] = [path.file_stem(), path.file_name()]
        .map(|it| it.unwrap_or_default().to_string_lossy().into_owned());
    let section = toml! { fmu = file
        prefix = ""
    };
    let step = description.step();
    Ok((
        Table::from_iter([(as_name(&name, IN_NAMES), section.into())]),
        Experiment { step, ..description.experiment },
    ))
}

/// One, two or five times a power of ten.
fn round_step(length: f64) -> f64 {
    let round = (-9..12)
        .flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse().unwrap_or(1.0)));
    round.take_while(|&step| step <= length / LEAST_STEPS * (1.0 + 1e-9)).last().unwrap_or(1e-9)
}

fn in_file(path: &Path, fault: fuss_sdk::Error) -> fuss_sdk::Error {
    let (fault, own) =
        (fault.to_string(), format!("{}: ", path.file_name().unwrap_or_default().display()));
    format!("{}: {}", path.display(), fault.strip_prefix(&own).unwrap_or(&fault)).into()
}
