//! What the kernel notes of a run: the entries of a recording, other outputs, measures, and turns for
//! a viewer.

use std::mem;

use fuss_proto::recording::{Answer, entry};

use crate::measure::Meter;
use crate::output::{Output, Sample, Turn};

#[derive(Default)]
pub struct Journal {
    is_recording: bool,
    outputs: Vec<Output>,
    /// Those of the firing under way.
    answers: Vec<Answer>,
    /// Who has left since the last plan was made.
    departed: Vec<String>,
    is_past_mark: bool,
    meters: Vec<Meter>,
    /// Set while the run is watched.
    turns: Option<Vec<Turn>>,
}

impl Journal {
    pub fn new(is_recording: bool) -> Self {
        Self { is_recording, ..Self::default() }
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub fn stop_recording(&mut self) {
        (self.is_recording, self.answers, self.is_past_mark) = Default::default();
    }

    pub fn record(&mut self, time_ns: u64, entry: entry::Kind) {
        self.is_past_mark = !matches!(entry, entry::Kind::Mark(_));
        self.outputs.push(Output::Entry(time_ns, entry));
    }

    /// Whether anything has been recorded since the last mark.
    pub fn is_past_mark(&self) -> bool {
        self.is_past_mark
    }

    pub fn outputs(&mut self) -> &mut Vec<Output> {
        &mut self.outputs
    }

    pub fn add_meter(&mut self, meter: Meter) {
        self.meters.push(meter);
    }

    pub fn meters(&self) -> &[Meter] {
        &self.meters
    }

    /// That of a block which is only measured is not kept.
    pub fn note_sample(&mut self, sample: Sample, logged: &[String]) {
        self.meters.iter_mut().for_each(|meter| meter.take(&sample));
        if self.is_watched() || logged.contains(&sample.block) {
            self.outputs.push(Output::Sample(sample));
        }
    }

    pub fn note_answers(&mut self, answers: Vec<Answer>) {
        if self.is_recording {
            self.answers.extend(answers);
        }
    }

    pub fn take_answers(&mut self) -> Vec<Answer> {
        mem::take(&mut self.answers)
    }

    pub fn note_departure(&mut self, module: &str) {
        self.departed.push(module.into());
    }

    pub fn take_departures(&mut self) -> Vec<String> {
        mem::take(&mut self.departed)
    }

    pub fn keep_turns(&mut self) {
        self.turns = Some(Vec::new());
    }

    pub fn is_watched(&self) -> bool {
        self.turns.is_some()
    }

    pub fn note_turn(&mut self, turn: Turn) {
        if let Some(turns) = &mut self.turns {
            turns.push(turn);
        }
    }

    pub fn take_turns(&mut self) -> Vec<Turn> {
        self.turns.as_mut().map(mem::take).unwrap_or_default()
    }
}
