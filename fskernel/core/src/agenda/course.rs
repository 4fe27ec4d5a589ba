//! How far a coupling has got. From the last two values of each signal it predicts the next, and it
//! chooses each step by how far the last prediction was off. No step is ever taken back.

use std::collections::BTreeMap;

use fuss_proto::Payload;
use fuss_proto::kernel::{AchievePhase, Change};
use fuss_proto::recording::schedule::{self, course::Signal};

use crate::binding::Binding;
use crate::memory::{BlockId, Memory};
use crate::numbers::{floats_in, with_floats};
use crate::plan::Coupling;

/// By default, the shortest step is the timer's interval divided by this.
const MOST_PARTS: u64 = 10_000;
/// The share of the tolerance that a step aims for.
const AIM: f64 = 0.8;
/// From one step to the next.
const MOST_GROWTH: f64 = 2.0;
const LEAST_GROWTH: f64 = 0.2;
/// So that rounding around zero does not count as a signal.
const LEAST_PEAK: f64 = 1e-9;

pub struct Course {
    /// When the last step began.
    pub time_ns: u64,
    pub interval_ns: u64,
    signals: BTreeMap<BlockId, Signal>,
}

impl Course {
    /// For a step that begins now, after that of the `last` course.
    pub fn next(last: Option<Self>, coupling: &Coupling, now_ns: u64, memory: &Memory) -> Self {
        let since = last
            .as_ref()
            .map(|last| (now_ns.saturating_sub(last.time_ns) as f64 / 1e9, last.interval_ns));
        let (mut signals, mut miss) = (last.map(|last| last.signals).unwrap_or_default(), 0.0_f64);
        for &block in &coupling.signals {
            let Some(floats) =
                memory.row((block, 0)).and_then(|it| floats_in(&memory.schema(block).ok()?, it))
            else {
                continue;
            };
            let seconds = since.map_or(0.0, |(seconds, _)| seconds);
            miss = miss.max(follow(
                signals.entry(block).or_default(),
                floats,
                seconds,
                coupling.spec.predict,
            ));
        }
        let interval_ns = match coupling.spec.tolerance {
            None => coupling.interval_ns,
            Some(tolerance) => {
                // A miss grows with the step if inputs are held, and else with its square. Half of the
                // correction that this calls for keeps the steps from swinging.
                let root = (AIM * tolerance / miss).sqrt();
                let growth = if coupling.spec.predict { root.sqrt() } else { root };
                let wish = since.map_or(0.0, |(_, last_ns)| {
                    last_ns as f64 * growth.clamp(LEAST_GROWTH, MOST_GROWTH)
                });
                fit(wish as u64, coupling, now_ns)
            }
        };
        Self { time_ns: now_ns, interval_ns, signals }
    }

    /// Gives a call the signals that it reads as they will be in the middle of the step. What the module
    /// writes itself is its state, and stays as it is.
    pub fn amend(&self, call: &mut AchievePhase, binding: &Binding, memory: &mut Memory) {
        for slot in binding.reads(call.phase).filter(|&slot| !binding.writes(slot)) {
            let Some(payload) = self.predict(binding.block(slot), memory) else { continue };
            let present = memory.row((binding.block(slot), 0)).cloned();
            let mut both = [Some(payload), present].map(|payload| Change {
                block: slot,
                payload,
                ..Change::default()
            });
            binding.convert_read(&mut both, memory);
            let [predicted, present] = both;
            call.changes.retain(|change| change.block != slot);
            call.changes.push(predicted);
            call.unpredicted.push(present);
            memory.resend(binding.block(slot), binding.reader(slot));
        }
    }

    fn predict(&self, block: BlockId, memory: &Memory) -> Option<Payload> {
        let is_moving = |signal: &&Signal| signal.slopes.iter().any(|&slope| slope != 0.0);
        let (signal, half) =
            (self.signals.get(&block).filter(is_moving)?, self.interval_ns as f64 / 2e9);
        let floats = Vec::from_iter(
            signal.floats.iter().zip(&signal.slopes).map(|(float, slope)| float + slope * half),
        );
        with_floats(&memory.schema(block).ok()?, memory.row((block, 0))?, &floats).ok()
    }

    pub fn save(&self, coupling: &str, memory: &Memory) -> schedule::Course {
        let named = |(&block, signal): (&BlockId, &Signal)| Signal {
            block: memory.name(block).into(),
            ..signal.clone()
        };
        let (coupling, signals) = (coupling.into(), self.signals.iter().map(named).collect());
        schedule::Course { coupling, time_ns: self.time_ns, interval_ns: self.interval_ns, signals }
    }

    pub fn restore(saved: &schedule::Course, memory: &Memory) -> Self {
        let signals = saved
            .signals
            .iter()
            .filter_map(|signal| Some((memory.id(&signal.block)?, signal.clone())));
        Self {
            time_ns: saved.time_ns,
            interval_ns: saved.interval_ns.max(1),
            signals: signals.collect(),
        }
    }
}

/// Takes the signal's new floats, and says how far they are from what was expected, as a share of its peaks.
fn follow(signal: &mut Signal, floats: Vec<f64>, seconds: f64, predicts: bool) -> f64 {
    if [&signal.floats, &signal.slopes, &signal.peaks].iter().any(|it| it.len() != floats.len()) {
        (signal.floats, signal.slopes, signal.peaks) =
            (floats.clone(), vec![0.0; floats.len()], vec![LEAST_PEAK; floats.len()]);
    }
    let mut miss = 0.0_f64;
    for (((new, old), slope), peak) in
        floats.iter().zip(&signal.floats).zip(&mut signal.slopes).zip(&mut signal.peaks)
    {
        *peak = peak.max(new.abs());
        miss = miss.max((new - (old + *slope * seconds)).abs() / *peak);
        *slope = Some((new - old) / seconds).filter(|it| predicts && it.is_finite()).unwrap_or(0.0);
    }
    signal.floats = floats;
    miss
}

/// The longest step up to `wish_ns` of which a whole number leads to the timer's next own time. So logs
/// have those times, and other modules find fresh values at them.
fn fit(wish_ns: u64, coupling: &Coupling, now_ns: u64) -> u64 {
    let shortest_ns = coupling
        .spec
        .shortest_step
        .map_or(coupling.interval_ns / MOST_PARTS, |it| it.as_nanos() as u64);
    let rest_ns =
        coupling.interval_ns - now_ns.saturating_sub(coupling.offset_ns) % coupling.interval_ns;
    rest_ns / rest_ns.div_ceil(wish_ns.max(shortest_ns).max(1))
}
