//! From a section and an FMU's description to a module: which variables become blocks, and when it steps.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use fuss_proto::kernel::Registered;
use fuss_sdk::{Module, Result};
use fuss_text::{IN_BLOCK_NAMES, as_name};

use super::port::port_for;
use super::section::{Failing, Section, failure};
use super::{Fmu, Input, Schedule};
use crate::archive::{Archive, outermost};
use crate::binary::Log;
use crate::description::{Causality, Description, Type, Variable};
use crate::simulation::{Setup, Source, Watched};

/// An FMU with more variables than this, beside its inputs and outputs, shows only those that are asked for.
const MOST_UNASKED: usize = 100;

pub fn make(registered: &Registered) -> Failing<Box<dyn Module>> {
    let section: Section = serde_json::from_str(&registered.parameters)
        .map_err(|_| failure("kind", "give it a file, as `fmu`"))?;
    section.check_keys()?;
    let (folder, path) =
        (Path::new(&registered.folder), Path::new(&registered.folder).join(&section.file));
    let open = || -> Result<_> {
        let mut archive = Archive::open(&path)?;
        let description = Description::of(&mut archive)?;
        Ok((description.library(&archive)?, archive, description))
    };
    let (library, archive, description) =
        open().map_err(|fault| failure("fmu", format!("{}: {fault}", section.file)))?;
    let ((given, shapes), scales) =
        (section.start_values(&description)?, section.scales(&description)?);
    let counts: Arc<[usize]> = shapes.iter().map(|shape| shape.iter().product()).collect();
    let start = section.time("start_time")?.unwrap_or(0.0);
    let setup = Setup {
        start_values: given.iter().map(|(&place, value)| (place as u32, value.clone())).collect(),
        start,
        step: step_of(&section, &description)?,
        tolerance: section.key("solver_tolerance")?.or(description.experiment.tolerance),
        uses_events: description.abilities.has_event_mode && section.key("events")?.unwrap_or(true),
    };
    let choice = Choice::new(
        &section,
        &description,
        &registered.sampled,
        given.keys().chain(scales.keys()).copied().collect(),
    )?;
    let (mut ports, mut inputs, mut fixed) = (Vec::new(), Vec::new(), Vec::new());
    let mut watched =
        Watched { after_steps: Vec::new(), once: Vec::new(), while_initialising: Vec::new() };
    for (place, (variable, shape)) in description.variables.iter().zip(shapes).enumerate() {
        let name = as_name(&variable.name, IN_BLOCK_NAMES);
        let is_transient = choice.is_transient(place, variable, &name);
        let kind = if scales.contains_key(&place) { Type::Float64 } else { variable.kind };
        ports
            .push(is_transient.map(|it| {
                port_for(variable, kind, format!("{}{name}", section.prefix), shape, it)
            }));
        let (first, is_renamed) = (
            given.get(&place).cloned().or_else(|| variable.start_value(counts[place])),
            section.renamed.contains(&variable.name),
        );
        match variable.causality {
            _ if is_transient.is_none() => {}
            _ if variable.takes_input() => {
                inputs.push(Input { place, first, is_renamed, scale: scales.get(&place).copied() })
            }
            Causality::Parameter | Causality::StructuralParameter => {
                fixed.extend(first.map(|it| (place, it)))
            }
            Causality::Output => {
                watched.after_steps.push(place as u32);
                watched
                    .while_initialising
                    .extend((is_renamed || section.linked.contains(&name)).then_some(place as u32));
            }
            _ if variable.varies => watched.after_steps.push(place as u32),
            _ => watched.once.push(place as u32),
        }
    }
    let (outer, _) = outermost(&path);
    let source = Source {
        archive,
        library,
        takes_snapshots: description.abilities.saves_state
            && section.key("snapshots")?.unwrap_or(true),
        description: Arc::new(description),
        counts,
        watched: Arc::new(watched),
        log: Log::new(&section.module, section.key("isolate")?.unwrap_or(true)),
    };
    let schedule = Schedule::new(&section, setup.step.1, (start.max(0.0) * 1e9).round() as u64);
    let file = (folder.into(), outer.strip_prefix(folder).unwrap_or(outer).into());
    Ok(Box::new(Fmu { file, source, setup, schedule, ports, inputs, fixed, simulation: None }))
}

/// In seconds and in nanoseconds.
fn step_of(section: &Section, description: &Description) -> Failing<(f64, u64)> {
    let lacks = || {
        failure(
            "fmu",
            format!("{} suggests no step. Give it one, as in step = \"10ms\".", section.file),
        )
    };
    let seconds = section.time("step")?.or(description.step()).ok_or_else(lacks)?;
    match (seconds * 1e9).round() as u64 {
        0 => Err(failure("step", "a step must be a nanosecond or more")),
        nanoseconds => Ok((seconds, nanoseconds)),
    }
}

/// Which variables become blocks.
struct Choice<'a> {
    section: &'a Section,
    sampled: Vec<&'a str>,
    /// By the scenario, and so in every run of it.
    asked: BTreeSet<usize>,
    takes_all: bool,
}

impl<'a> Choice<'a> {
    fn new(
        section: &'a Section,
        description: &Description,
        sampled: &'a [String],
        mut asked: BTreeSet<usize>,
    ) -> Failing<Self> {
        let outputs: Option<Vec<String>> = section.key("outputs")?;
        asked.extend(section.places("outputs", outputs.iter().flatten(), description)?);
        asked.extend(section.links(description)?);
        let others = description
            .variables
            .iter()
            .filter(|it| !matches!(it.causality, Causality::Input | Causality::Output));
        let sampled =
            sampled.iter().filter_map(|name| name.strip_prefix(&section.prefix)).collect();
        Ok(Self {
            section,
            sampled,
            asked,
            takes_all: outputs.is_none() && others.count() <= MOST_UNASKED,
        })
    }

    /// `None` if it becomes no block. A log must not change the digest.
    fn is_transient(&self, place: usize, variable: &Variable, name: &str) -> Option<bool> {
        let is_port = matches!(variable.causality, Causality::Input | Causality::Output);
        // A measure may go on with an index.
        let is_meant = |it: &&str| {
            it.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        match is_port
            || self.takes_all
            || self.asked.contains(&place)
            || self.section.linked.contains(name)
        {
            true => Some(false),
            false => self.sampled.iter().any(is_meant).then_some(true),
        }
    }
}
