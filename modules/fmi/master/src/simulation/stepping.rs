//! Taking an instance through the standard's modes: initialisation, steps and events.

use std::sync::Arc;

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::binary::Instance;
use crate::datum::{Datum, Item};
use crate::description::{Causality, Description};

/// Of updates at one instant, and of returns within one step that get no further.
const MOST_EVENTS: usize = 10_000;

/// All that decides how an instance begins.
#[derive(Clone, Deserialize, Serialize)]
pub struct Setup {
    /// By the variables' places, as in all that follows.
    pub start_values: Vec<(u32, Datum)>,
    pub start: f64,
    /// The step both ways. Times are its multiples, as with other masters, and 1/30 s stays exact.
    pub step: (f64, u64),
    pub tolerance: Option<f64>,
    pub uses_events: bool,
}

/// Something that is done to an instance: these are set, and then it acts.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Move {
    pub inputs: Vec<(u32, Datum)>,
    pub action: Action,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub enum Action {
    /// While it is being initialised: it gives the outputs that others wait for.
    Offer,
    Start,
    /// By so many nanoseconds.
    Step(u64),
    /// It gives its outputs anew.
    Look,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
pub struct Progress {
    /// Since its start.
    pub elapsed_ns: u64,
    next_event: Option<f64>,
    /// It has asked to end the run.
    pub is_finished: bool,
    /// Of all its outputs so far.
    hash: u64,
}

/// The variables that are read.
pub struct Watched {
    pub after_steps: Vec<u32>,
    /// These too, at the start.
    pub once: Vec<u32>,
    pub while_initialising: Vec<u32>,
}

/// It is given a variable, its value, and how long after the move's beginning that holds.
pub type Emit<'a> = &'a mut dyn FnMut(u32, Datum, u64) -> Result;

pub struct Stepping {
    pub instance: Instance,
    pub progress: Progress,
    pub setup: Setup,
    description: Arc<Description>,
    /// How many items each variable has.
    counts: Arc<[usize]>,
    watched: Arc<Watched>,
    has_started: bool,
}

impl Stepping {
    /// It is left in initialisation mode.
    pub fn new(
        instance: Instance,
        setup: Setup,
        (description, counts, watched): (Arc<Description>, Arc<[usize]>, Arc<Watched>),
    ) -> Result<Self> {
        let mut it = Self {
            instance,
            progress: Progress::default(),
            setup,
            description,
            counts,
            watched,
            has_started: false,
        };
        let Setup { start_values, start, tolerance, .. } = it.setup.clone();
        it.instance.log.time = start;
        it.instance.set_up(start, tolerance)?;
        let is_structural = |(place, _): &(u32, Datum)| {
            it.description
                .variables
                .get(*place as usize)
                .is_some_and(|it| it.causality == Causality::StructuralParameter)
        };
        let (structural, others): (Vec<_>, Vec<_>) =
            start_values.into_iter().partition(is_structural);
        if !structural.is_empty() {
            it.instance.plain("EnterConfigurationMode")?;
            it.set(&structural)?;
            it.instance.plain("ExitConfigurationMode")?;
        }
        // FMI 2 lets inputs be set only from initialisation on.
        let (inputs, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|(place, _)| it.is(*place, Causality::Input));
        it.set(&others)?;
        it.instance.enter_initialisation(start, tolerance)?;
        it.set(&inputs).map(|()| it)
    }

    pub fn make(&mut self, Move { inputs, action }: &Move, emit: Emit) -> Result {
        let variables = &self.description.variables;
        let is_discrete = |(place, _): &(u32, Datum)| {
            variables.get(*place as usize).is_some_and(|it| !it.is_continuous)
        };
        let is_event =
            self.has_started && self.instance.uses_events && inputs.iter().any(is_discrete);
        if is_event {
            self.instance.plain("EnterEventMode")?;
        }
        self.set(inputs)?;
        if is_event {
            self.leave_event_mode()?;
        }
        match *action {
            Action::Offer => self.read(|it| &it.while_initialising, 0, emit),
            Action::Start => {
                self.instance.plain("ExitInitializationMode")?;
                self.has_started = true;
                if self.instance.uses_events {
                    self.leave_event_mode()?;
                }
                self.read(|it| &it.once, 0, emit)
                    .and_then(|()| self.read(|it| &it.after_steps, 0, emit))
            }
            Action::Step(length_ns) => self.step(length_ns, emit),
            Action::Look => self.read(|it| &it.after_steps, 0, emit),
        }
    }

    /// The FMU's own.
    pub fn time(&self) -> f64 {
        self.time_after(self.progress.elapsed_ns)
    }

    fn time_after(&self, elapsed_ns: u64) -> f64 {
        let (seconds, nanoseconds) = self.setup.step;
        self.setup.start + elapsed_ns as f64 / nanoseconds as f64 * seconds
    }

    /// An event on the way has its outputs too, at its own time.
    fn step(&mut self, length_ns: u64, emit: Emit) -> Result {
        let (from, end_ns) = (self.time(), self.progress.elapsed_ns.saturating_add(length_ns));
        let (end, mut now, mut stalls) = (self.time_after(end_ns), from, 0);
        let is_before = |time: f64, other: f64| {
            time < other - 1e-9 * (end - from) - 4.0 * f64::EPSILON * other.abs()
        };
        while !self.progress.is_finished {
            let event = self.progress.next_event.filter(|&it| {
                self.description.abilities.varies_steps && is_before(now, it) && !is_before(end, it)
            });
            let aim = event.filter(|&it| is_before(it, end)).unwrap_or(end);
            self.instance.log.time = now;
            let stepped = self.instance.step(now, aim)?;
            let reached =
                stepped.early_at.filter(|&it| is_before(it, aim)).map_or(aim, |it| it.max(now));
            (stalls, now) = (if reached > now { 0 } else { stalls + 1 }, reached);
            self.progress.is_finished = stepped.is_finished;
            if self.instance.uses_events
                && !stepped.is_finished
                && (stepped.has_event || event.is_some() && now == aim)
            {
                self.instance.plain("EnterEventMode")?;
                self.leave_event_mode()?;
            }
            let after_ns = ((now - from) / (end - from) * length_ns as f64).round() as u64;
            self.read(
                |it| &it.after_steps,
                if now == end { length_ns } else { after_ns.clamp(1, length_ns) },
                emit,
            )?;
            if now == end {
                break;
            } else if stalls > MOST_EVENTS {
                return Err(format!("it has returned {MOST_EVENTS} times without getting any further. Try `events = false`.").into());
            }
        }
        self.progress.elapsed_ns = end_ns;
        Ok(())
    }

    fn leave_event_mode(&mut self) -> Result {
        for _ in 0..MOST_EVENTS {
            let updated = self.instance.update_discrete_states()?;
            (self.progress.next_event, self.progress.is_finished) =
                (updated.next_event, updated.is_finished);
            if updated.is_finished {
                return Ok(());
            } else if !updated.needs_another {
                return self.instance.plain("EnterStepMode");
            }
        }
        Err(format!("its discrete states have not settled in {MOST_EVENTS} updates").into())
    }

    fn is(&self, place: u32, causality: Causality) -> bool {
        self.description.variables.get(place as usize).is_some_and(|it| it.causality == causality)
    }

    fn set(&mut self, values: &[(u32, Datum)]) -> Result {
        for (place, datum) in values {
            let variable = self
                .description
                .variables
                .get(*place as usize)
                .ok_or("its saved state is of another FMU")?;
            let (count, given) = (self.counts[*place as usize], datum.items().len());
            if count != given {
                return Err(
                    format!("`{}` has {count} items, and is given {given}", variable.name).into()
                );
            }
            self.instance.set(variable, datum)?;
        }
        Ok(())
    }

    fn read(&mut self, places: fn(&Watched) -> &[u32], after_ns: u64, emit: Emit) -> Result {
        for &place in places(&self.watched) {
            let variable = &self.description.variables[place as usize];
            let datum = self.instance.get(variable, self.counts[place as usize])?;
            if variable.causality == Causality::Output && self.has_started {
                self.progress.hash = datum.items().iter().fold(self.progress.hash, hashed);
            }
            emit(place, datum, after_ns)?;
        }
        Ok(())
    }
}

fn hashed(hash: u64, item: &Item) -> u64 {
    match item {
        Item::Float(float) => xxh3_64_with_seed(&float.to_le_bytes(), hash),
        Item::Whole(whole) => xxh3_64_with_seed(&whole.to_le_bytes(), hash),
        Item::Flag(flag) => xxh3_64_with_seed(&[u8::from(*flag)], hash),
        Item::Text(text) => xxh3_64_with_seed(text.as_bytes(), hash),
        Item::Bytes(bytes) => xxh3_64_with_seed(bytes, hash),
    }
}
