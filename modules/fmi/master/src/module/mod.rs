//! The module that runs an FMU.
//!
//! It steps last of all at its instant, with its inputs as they are then, and its outputs arrive at the
//! end of that step. In a loop it steps only when that end has come, and then answers each round anew.

mod making;
mod port;
mod section;

use std::path::PathBuf;
use std::time::Duration;

use fuss_proto::FMU_INITIALISE;
use fuss_sdk::{Cycle, Declaration, Membership, Module, Phase, Result};

pub use self::making::make;
use self::port::{Part, Port};
use self::section::Section;
use crate::datum::Datum;
use crate::simulation::{Action, Move, Setup, Simulation, Source};
use crate::unit::Linear;

/// Only data files come before it.
const INITIALISING_PRIORITY: i32 = i32::MAX - 1;

struct Fmu {
    /// The scenario's folder, and the way from there.
    file: (PathBuf, PathBuf),
    source: Source,
    setup: Setup,
    schedule: Schedule,
    /// By variable, as all places are.
    ports: Vec<Option<Box<dyn Port>>>,
    inputs: Vec<Input>,
    /// The parameters that never change.
    fixed: Vec<(usize, Datum)>,
    /// `check` gets no further than the declaration, and so runs none of the FMU's code.
    simulation: Option<Simulation>,
}

struct Input {
    place: usize,
    /// Its start value.
    first: Option<Datum>,
    /// Its block is another module's.
    is_renamed: bool,
    scale: Option<Linear>,
}

/// FMUs that step alike share their phases, and so run in parallel.
struct Schedule {
    /// The names of the phases, in their order.
    show: String,
    initialise: String,
    start: String,
    step: String,
    interval: Duration,
    offset: Duration,
    is_in_loop: bool,
    is_coupled: bool,
}

impl Schedule {
    fn new(section: &Section, interval_ns: u64, offset_ns: u64) -> Self {
        let [interval, offset] = [interval_ns, offset_ns].map(Duration::from_nanos);
        let spelt = |time: Duration| humantime::format_duration(time).to_string().replace(' ', "");
        let from =
            if offset.is_zero() { String::new() } else { format!("-from-{}", spelt(offset)) };
        let group =
            section.coupling.as_deref().or(section.is_in_loop.then_some("loop")).unwrap_or("step");
        Self {
            show: format!("fmu-start-values{from}"),
            initialise: format!("{FMU_INITIALISE}{from}"),
            start: format!("fmu-start{from}"),
            step: format!("fmu-{group}-{}{from}", spelt(interval)),
            interval,
            offset,
            is_in_loop: section.is_in_loop,
            is_coupled: section.coupling.is_some(),
        }
    }
}

impl Module for Fmu {
    fn declare(&self, me: &mut Declaration) {
        let Schedule { show, initialise, start, step, interval, offset, is_in_loop, .. } =
            &self.schedule;
        me.input_file_in(&self.file.0, &self.file.1);
        me.private_state();
        me.handles_rounds();
        if self.source.description.abilities.varies_steps {
            me.takes_any_interval();
        }
        me.join_phase(Phase::named(Phase::SAVE));
        me.join_phase(Phase::named(Phase::LOAD));
        let (own, watched) = (
            || self.inputs.iter().filter(|it| !it.is_renamed).map(|it| it.place),
            &self.source.watched,
        );
        let (inputs, shown) = (
            || self.inputs.iter().map(|it| it.place),
            || own().chain(self.fixed.iter().map(|(place, _)| *place)),
        );
        let places = |all: &[u32]| Vec::from_iter(all.iter().map(|&place| place as usize));
        self.uses(me.join_phase(Phase::named(Phase::RESTORE)), [], own());
        self.uses(me.join_phase(Phase::before(show, initialise, 0)), own(), shown());
        let once = Phase::timer_from(initialise, Duration::MAX, *offset, INITIALISING_PRIORITY);
        self.uses(me.join_phase(once), inputs(), places(&watched.while_initialising));
        self.uses(
            me.join_phase(Phase::after(start, initialise, 0)),
            inputs(),
            places(&[&watched.once[..], &watched.after_steps].concat()),
        );
        let timer =
            Phase::timer_from(step, *interval, *offset, if *is_in_loop { 0 } else { i32::MIN });
        self.uses(me.join_phase(timer), inputs(), places(&watched.after_steps));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match cycle.phase() {
            phase if phase == self.schedule.step => self.step(cycle),
            phase if phase == self.schedule.show => self.show_start_values(cycle),
            phase if phase == self.schedule.initialise => {
                self.make(cycle, Action::Offer, Part::Whole)
            }
            phase if phase == self.schedule.start => self.make(cycle, Action::Start, Part::Whole),
            Phase::SAVE => cycle.save_state(
                self.simulation.as_ref().map(Simulation::save).transpose()?.unwrap_or_default(),
            ),
            Phase::LOAD => {
                let state = cycle.saved_state().filter(|state| !state.is_empty());
                self.simulation = None;
                self.simulation =
                    state.map(|state| Simulation::load(&mut self.source, state)).transpose()?;
                Ok(())
            }
            _ => self.tune(cycle),
        }
    }
}

impl Fmu {
    fn uses(
        &self,
        phase: Membership,
        reads: impl IntoIterator<Item = usize>,
        writes: impl IntoIterator<Item = usize>,
    ) {
        let all = reads
            .into_iter()
            .map(|place| (place, false))
            .chain(writes.into_iter().map(|place| (place, true)));
        all.filter_map(|(place, writes)| Some((self.ports[place].as_ref()?, writes)))
            .fold(phase, |phase, (port, writes)| port.declare(phase, writes));
    }

    /// An input that nobody has written gets its start value, so that tools show it.
    fn show_start_values(&self, cycle: &mut Cycle) -> Result {
        for Input { place, first, .. } in
            self.inputs.iter().filter(|it| !it.is_renamed && it.scale.is_none())
        {
            if let Some((port, first)) = self.ports[*place].as_ref().zip(first.as_ref())
                && port.read(cycle)?.is_none()
            {
                port.write(cycle, first, 0)?;
            }
        }
        self.fixed.iter().try_for_each(|(place, value)| {
            self.ports[*place].iter().try_for_each(|port| port.write(cycle, value, 0))
        })
    }

    /// A restored run may have other parameters than the one that was saved.
    fn tune(&self, cycle: &mut Cycle) -> Result {
        let Some(saved) = self.simulation.as_ref().map(|it| &it.setup().start_values) else {
            return Ok(());
        };
        let (now, variables) = (&self.setup.start_values, &self.source.description.variables);
        for (place, _) in now
            .iter()
            .filter(|it| !saved.contains(it))
            .chain(saved.iter().filter(|it| !now.contains(it)))
        {
            let input = self.inputs.iter().find(|it| it.place == *place as usize && !it.is_renamed);
            let Some((port, value)) =
                input.and_then(|it| self.ports[it.place].as_ref().zip(it.first.as_ref()))
            else {
                let name = &variables[*place as usize].name;
                return Err(format!("`{name}` is not tunable, so it cannot change in a run that goes on from a checkpoint").into());
            };
            port.write(cycle, value, 0)?;
        }
        Ok(())
    }

    fn step(&mut self, cycle: &mut Cycle) -> Result {
        let simulation = self
            .simulation
            .as_mut()
            .ok_or("it was not in the run when that began, and an FMU cannot join later")?;
        let ahead = if self.schedule.is_in_loop { Duration::ZERO } else { cycle.interval()? };
        let aim_ns = (cycle.time() + ahead).saturating_sub(self.schedule.offset).as_nanos() as u64;
        let length_ns = aim_ns.saturating_sub(simulation.elapsed_ns());
        if !self.schedule.is_in_loop && !simulation.is_finished() {
            return if length_ns > 0 { self.step_ahead(cycle, length_ns) } else { Ok(()) };
        }
        if self.schedule.is_in_loop && length_ns > 0 {
            simulation.keep_quiet(cycle.is_catching_up());
            simulation.make(
                Move { inputs: Vec::new(), action: Action::Step(length_ns) },
                &mut |_, _, _| Ok(()),
            )?;
        }
        if simulation.is_finished() {
            cycle.end_run(format!("the FMU of module `{}` has ended the run", cycle.name()));
        }
        if self.schedule.is_in_loop { self.make(cycle, Action::Look, Part::Whole) } else { Ok(()) }
    }

    /// An output may depend directly on an input, which must then be right at the end of the step. So
    /// a step with predicted inputs has two halves, which on average have those of the middle.
    fn step_ahead(&mut self, cycle: &mut Cycle, length_ns: u64) -> Result {
        let (abilities, half_ns) = (&self.source.description.abilities, length_ns / 2);
        let can_halve = abilities.varies_steps
            && half_ns as f64 >= abilities.internal_step.map_or(1.0, |it| it * 1e9);
        let mut ports = self.inputs.iter().flat_map(|input| &self.ports[input.place]);
        if !(self.schedule.is_coupled
            && can_halve
            && ports.any(|it| matches!(it.read_unpredicted(cycle), Ok(Some(_)))))
        {
            return self.make(cycle, Action::Step(length_ns), Part::Whole);
        }
        self.make(cycle, Action::Step(half_ns), Part::FirstHalf)?;
        self.make(cycle, Action::Step(length_ns - half_ns), Part::SecondHalf { after_ns: half_ns })
    }

    /// With the inputs that have changed.
    fn make(&mut self, cycle: &mut Cycle, action: Action, part: Part) -> Result {
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation,
            none => {
                let mut first = vec![None; self.ports.len()];
                self.inputs.iter().for_each(|input| first[input.place] = input.first.clone());
                self.source.log.is_quiet = cycle.is_catching_up();
                none.insert(Simulation::new(&mut self.source, self.setup.clone(), first)?)
            }
        };
        let mut inputs = Vec::new();
        for Input { place, scale, .. } in
            if simulation.is_finished() { &[] } else { &self.inputs[..] }
        {
            let Some(mut value) = self.ports[*place]
                .as_deref()
                .map(|port| part.input(port, cycle))
                .transpose()?
                .flatten()
            else {
                continue;
            };
            scale.inspect(|scale| value.map_floats(|float| scale.of(float)));
            if simulation.inputs[*place].as_ref() != Some(&value) {
                simulation.inputs[*place] = Some(value.clone());
                inputs.push((*place as u32, value));
            }
        }
        simulation.keep_quiet(cycle.is_catching_up());
        let ports = &self.ports;
        let mut write = |place: u32, value: Datum, after_ns| {
            let after_ns = match part {
                Part::FirstHalf if action == Action::Step(after_ns) => return Ok(()),
                Part::SecondHalf { after_ns: half_ns } => half_ns + after_ns,
                _ => after_ns,
            };
            ports[place as usize].iter().try_for_each(|port| port.write(cycle, &value, after_ns))
        };
        simulation.make(Move { inputs, action }, &mut write)
    }
}
