//! From a command line, and perhaps a stored sweep, to a plan that has been checked.

use std::path::{self, Path, PathBuf};

use fskernel::Archive;
use fskernel_core::{Override, Scenario};
use fuss_sdk::Result;
use fuss_study::sweep::{Axis, Design, FORMAT, Factor, Plan, hash_of};

use super::options::{Subject, Sweep, Variation, column};
use crate::{Program, overrides, trust};

const CHECKPOINT: &str = "the checkpoint";

pub struct Planned {
    pub plan: Plan,
    /// With what is set.
    pub scenario: Scenario,
    /// If one was given.
    pub design: Option<Design>,
}

impl Sweep {
    /// What the command line leaves out is as in the `saved` sweep. Only the number of seeds may grow.
    pub(super) fn plan(
        &self,
        program: &Program,
        subject: &Subject,
        saved: Option<(&PathBuf, &Plan)>,
    ) -> Result<Planned> {
        // Python's arguments have defaults, and so say all.
        let before = saved.filter(|_| self.through.is_none()).map(|(_, plan)| plan);
        let from = self
            .from
            .as_deref()
            .map(path::absolute)
            .transpose()?
            .or(before.and_then(|it| it.from.clone()));
        let checkpoint =
            from.as_deref().filter(|_| self.merge.is_empty()).map(open_checkpoint).transpose()?;
        let scenario = match (&subject.scenario, saved, &checkpoint) {
            (Some(given), ..) => given.0.clone(),
            (None, Some((folder, plan)), _) => self.scenario_of(plan, folder)?,
            (None, None, Some(checkpoint)) => checkpoint.scenario()?,
            (None, None, None) => {
                return Err(
                    "there is no sweep in --run-dir to go on with. Give a scenario file.".into()
                );
            }
        };
        let mut plan =
            before.cloned().unwrap_or_else(|| Plan { format: FORMAT, seeds: 1, ..Plan::default() });
        (plan.path, plan.scenario, plan.from) =
            (scenario.origin.clone().into(), scenario.text.clone(), from);
        let renamed = |Override { name, value }: &Override| Override {
            name: (subject.name_of)(name),
            value: value.clone(),
        };
        keep_or_replace(&mut plan.set, self.overrides.set.iter().map(renamed).collect());
        let scenario = overrides::apply(scenario, &plan.set, plan.from.is_some())?;
        let design = self.lay_cases(&mut plan, subject, &scenario)?;
        if let Some(warm_up) = checkpoint.as_ref().filter(|_| subject.scenario.is_some()) {
            warn_of_other_parameters(
                &overrides::apply(warm_up.scenario()?, &plan.set, true)?,
                &scenario,
            );
        }
        let own_seed = checkpoint.map(|it| it.seed()).or(scenario.seed).unwrap_or(1);
        plan.seed = self.seed.or(before.map(|it| it.seed)).unwrap_or(own_seed);
        self.lay_options(&mut plan, subject)?;
        if let Some((_, Plan { seeds, .. })) = saved.filter(|(_, it)| it.seeds > plan.seeds) {
            return Err(format!("the sweep has --seeds {seeds}, and can only grow.").into());
        }
        plan.check()?;
        check_effect(&plan, &scenario)?;
        if self.merge.is_empty() {
            trust::confirm(program, &scenario, self.trust)?;
            let mut confirmed = vec![trust::commands_of(program, &scenario)];
            try_values(&mut plan, &scenario, design.as_ref(), |case| {
                let commands = trust::commands_of(program, case);
                if !confirmed.contains(&commands) {
                    trust::confirm(program, case, self.trust)?;
                    confirmed.push(commands);
                }
                Ok(())
            })?;
            plan.code.extend(self.code.iter().map(|it| (it.name.clone(), it.value.clone())));
            saved.inspect(|(_, saved)| warn_of_changed_code(&plan, saved));
            // So that the warning comes for as long as the table has runs of the old code.
            plan.code.extend(saved.into_iter().flat_map(|(_, saved)| saved.code.clone()));
        }
        Ok(Planned { plan, scenario, design })
    }

    /// From its file, if that is there, so that a change to it is noticed.
    fn scenario_of(&self, plan: &Plan, folder: &Path) -> Result<Scenario> {
        let mut scenario = match plan.path.is_file() && self.merge.is_empty() {
            true => crate::scenario::load(&plan.path, None, false)?,
            false => Scenario::parse(&plan.path, &plan.scenario)?,
        };
        scenario.stored_in = Some(Plan::stored_at(folder));
        Ok(scenario)
    }

    fn lay_cases(
        &self,
        plan: &mut Plan,
        subject: &Subject,
        scenario: &Scenario,
    ) -> Result<Option<Design>> {
        let factor = |typed: &str| {
            let name = (subject.name_of)(typed);
            let target = scenario.target_of(&name)?;
            // A design's heading may be in another letter case.
            let is_plain = name.eq_ignore_ascii_case(&target.name);
            let name = if is_plain { target.name } else { name };
            Ok(Factor {
                column: if name.eq_ignore_ascii_case(typed) { name.clone() } else { typed.into() },
                name,
            })
        };
        let axis = |Variation { name, values, meanings }: &Variation| {
            Ok(Axis { factor: factor(name)?, values: values.clone(), meanings: meanings.clone() })
        };
        keep_or_replace(&mut plan.vary, self.vary.iter().map(axis).collect::<Result<_>>()?);
        let design = self.design.as_deref().map(|path| Design::read(path, factor)).transpose()?;
        plan.design = design.as_ref().map(|it| it.sketch.clone()).or(plan.design.take());
        Ok(design)
    }

    fn lay_options(&self, plan: &mut Plan, subject: &Subject) -> Result {
        keep_or_replace(&mut plan.measures, self.measure.clone());
        if plan.measures.is_empty() {
            plan.measures = subject.measures.iter().copied().map(column).collect::<Result<_>>()?;
        }
        if let Some(column) = plan
            .measures
            .iter()
            .find(|it| it.measure.is_none() && self.through.is_none() && self.merge.is_empty())
        {
            return Err(format!(
                "`{}` is measured by a Python function. Go on with `fuss_sim.sweep`.",
                column.name
            )
            .into());
        }
        keep_or_replace(&mut plan.logs, self.log.clone());
        if self.steps.is_some() || self.until.is_some() {
            (plan.steps, plan.until) = (self.steps, self.until);
        }
        plan.wide |= self.wide;
        plan.seeds = self.seeds.unwrap_or(plan.seeds);
        plan.timeout = self.timeout.or(plan.timeout);
        Ok(())
    }
}

fn keep_or_replace<T>(kept: &mut Vec<T>, given: Vec<T>) {
    if !given.is_empty() {
        *kept = given;
    }
}

/// A value that the table shows must be one that the run has had.
fn check_effect(plan: &Plan, scenario: &Scenario) -> Result {
    let mut varied = Vec::<(Vec<String>, &String)>::new();
    for Factor { column, name } in plan.factors() {
        let keys = scenario.target_of(name)?.keys;
        if let Some((_, other)) = varied.iter().find(|(other, _)| other.starts_with(&keys)) {
            return Err(
                format!("`{column}` would replace `{other}`. Vary only one of them.").into()
            );
        } else if matches!(&keys[..], [key] if key == "until" || key == "steps")
            && (plan.steps.is_some() || plan.until.is_some() || plan.from.is_some())
        {
            return Err(format!("`{column}` cannot be varied beside --until, --steps or --from, whose limit counts for more.").into());
        }
        varied.push((keys, column));
    }
    Ok(())
}

fn warn_of_other_parameters(warm_up: &Scenario, given: &Scenario) {
    let differs = |name: &&String| {
        given
            .modules
            .get(*name)
            .is_some_and(|it| it.parameters != warm_up.modules[*name].parameters)
    };
    for module in warm_up.modules.keys().filter(differs) {
        tracing::warn!(
            "module `{module}` had other parameters in the warm-up. To keep those, name no scenario."
        );
    }
}

fn open_checkpoint(path: &Path) -> Result<Archive> {
    let advice = "is a recording, and --from needs a checkpoint. Make one with `run --checkpoint`.";
    Some(Archive::open(path)?)
        .filter(|it| it.is_checkpoint)
        .ok_or_else(|| format!("{} {advice}", path.display()).into())
}

/// Refuses a value that no scenario can have, and hashes the files that the runs will read.
fn try_values(
    plan: &mut Plan,
    scenario: &Scenario,
    design: Option<&Design>,
    mut confirm: impl FnMut(&Scenario) -> Result,
) -> Result {
    let varied =
        plan.vary.iter().flat_map(|axis| axis.values.iter().map(|value| vec![axis.change(value)]));
    let changes = Vec::from_iter(varied.chain(design.map(|it| plan.overrides(&it.first_row))));
    // On resuming, those of a design that is not given again are among the stored ones.
    let mut files =
        std::collections::BTreeSet::from_iter(std::mem::take(&mut plan.inputs).into_keys());
    files.extend(scenario.data_files().cloned());
    for change in changes {
        let case = overrides::apply(scenario.clone(), &change, plan.from.is_some())?;
        confirm(&case)?;
        files.extend(case.data_files().cloned());
    }
    let hashed = |file: String| {
        Some((file.clone(), hash_of(fuss_fmi::outermost(&scenario.folder().join(file)).0).ok()?))
    };
    plan.inputs = files.into_iter().filter_map(hashed).collect();
    plan.inputs.extend(
        plan.from.as_deref().map(hash_of).transpose()?.map(|hash| (CHECKPOINT.into(), hash)),
    );
    let scripts = scenario
        .possible_inputs()
        .into_iter()
        .filter(|path| path.extension().is_some_and(|it| it == "py"));
    let hashed =
        |path: PathBuf| Some((path.file_name()?.to_string_lossy().into(), hash_of(&path).ok()?));
    plan.code = scripts.filter_map(hashed).collect();
    Ok(())
}

fn warn_of_changed_code(plan: &Plan, saved: &Plan) {
    for (name, _) in plan
        .code
        .iter()
        .filter(|(name, hash)| saved.code.get(*name).is_some_and(|old| old != *hash))
    {
        tracing::warn!(
            "{name} has changed since the sweep began. The runs that have succeeded are not done again, \
             so use another folder if their results would differ."
        );
    }
}
