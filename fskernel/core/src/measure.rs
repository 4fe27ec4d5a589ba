//! One figure for a whole run, such as `max(level)`, kept up as its block is written.

use std::collections::BTreeMap;
use std::str::FromStr;

use fuss_proto::Payload;
use fuss_proto::data::Number;
use fuss_proto::kernel::BlockKind;
use fuss_text::did_you_mean;
use prost::Message;
use serde_json::Value;

use crate::error::{Error, MeasureError, Result};
use crate::memory::{BlockId, Memory};
use crate::output::Sample;

const STATISTICS: [(&str, Statistic); 5] = [
    ("last", Statistic::Last),
    ("min", Statistic::Least),
    ("max", Statistic::Greatest),
    ("mean", Statistic::Mean),
    ("integral", Statistic::Integral),
];
const MOST_CHOICES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Statistic {
    Last,
    Least,
    Greatest,
    Mean,
    Integral,
}

#[derive(Clone, Debug)]
pub struct Measure {
    text: String,
    statistic: Statistic,
    /// A block, and perhaps a row and fields within it.
    subject: String,
}

impl FromStr for Measure {
    type Err = MeasureError;

    fn from_str(text: &str) -> Result<Self, MeasureError> {
        let call = text.trim().strip_suffix(')').and_then(|call| call.split_once('('));
        let (word, subject) = call.map_or(("last", text), |(word, subject)| (word.trim(), subject));
        let known = STATISTICS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let is_whole = call.is_some() || !text.contains('(');
        let (_, statistic) = known
            .filter(|_| is_whole && !subject.trim().is_empty())
            .ok_or(MeasureError::Unreadable)?;
        Ok(Self { text: text.into(), statistic, subject: subject.trim().into() })
    }
}

pub struct Meter {
    measure: Measure,
    pub block: BlockId,
    name: String,
    is_of_channel: bool,
    /// What follows the block's name in the subject.
    path: String,
    /// By row. A channel has one, for its last message.
    held: BTreeMap<u64, Held>,
    extreme: Option<f64>,
    /// Of the numbers that are no longer held: their integral, and the time that they were held for.
    past: Area,
    /// What the block had in place of `path`, for as long as that has led to no number.
    choices: Option<Vec<String>>,
    has_found: bool,
}

#[derive(Clone, Copy)]
struct Held {
    sum: f64,
    count: f64,
    since_ns: u64,
}

#[derive(Clone, Copy, Default)]
struct Area {
    sum: f64,
    weight: f64,
}

impl Area {
    fn with(self, Held { sum, count, .. }: Held, weight: f64) -> Self {
        // An infinity that is replaced at once counts for nothing.
        if weight == 0.0 {
            self
        } else {
            Self { sum: self.sum + sum * weight, weight: self.weight + count * weight }
        }
    }

    fn with_held(self, held: Held, until_ns: u64) -> Self {
        self.with(held, until_ns.saturating_sub(held.since_ns) as f64 / 1e9)
    }
}

impl Meter {
    pub fn new(measure: &Measure, memory: &Memory) -> Result<Self> {
        let subject = &*measure.subject;
        let ends = subject.match_indices('.').map(|(at, _)| at).chain([subject.len()]);
        let end =
            ends.rev().find(|&end| memory.id(&subject[..end]).is_some()).unwrap_or(subject.len());
        let block = memory.find(&subject[..end]).map_err(|fault| measure.mistake(fault))?;
        let is_of_channel = memory.is_channel(block);
        if is_of_channel && measure.statistic == Statistic::Integral {
            return Err(measure.mistake(MeasureError::IntegralOfChannel));
        }
        Ok(Self {
            measure: measure.clone(),
            block,
            name: subject[..end].into(),
            is_of_channel,
            path: subject.get(end + 1..).unwrap_or_default().into(),
            held: BTreeMap::new(),
            extreme: None,
            past: Area::default(),
            choices: None,
            has_found: false,
        })
    }

    pub fn take(&mut self, sample: &Sample) {
        if sample.block != self.name {
            return;
        }
        let mut numbers = Vec::new();
        for row in &sample.rows {
            numbers.clear();
            if let Some(payload) = &row.payload {
                self.read(sample, row.key, payload, &mut numbers);
            }
            let key = if sample.kind == BlockKind::Table { row.key } else { 0 };
            let before = self.held.remove(&key).filter(|_| !self.is_of_channel);
            self.past = before.map_or(self.past, |held| self.past.with_held(held, sample.time_ns));
            if numbers.is_empty() {
                continue;
            }
            let held = Held {
                sum: numbers.iter().sum(),
                count: numbers.len() as f64,
                since_ns: sample.time_ns,
            };
            self.past = self.past.with(held, if self.is_of_channel { 1.0 } else { 0.0 });
            self.held.insert(key, held);
            self.has_found = true;
            let is_least = self.measure.statistic == Statistic::Least;
            // A NaN stays, so that a model that has broken down is not taken for a sound one.
            let further = |old: f64, new: f64| {
                if new.is_nan() || if is_least { new < old } else { new > old } { new } else { old }
            };
            self.extreme = self.extreme.into_iter().chain(numbers.iter().copied()).reduce(further);
        }
    }

    /// `None` if the block was never written.
    pub fn result(&self, end_ns: u64) -> Result<Option<f64>> {
        if let Some(choices) = self.choices.as_ref().filter(|_| !self.has_found) {
            let hint = did_you_mean(&self.measure.subject, choices.iter().map(String::as_str));
            return Err(self.measure.mistake(MeasureError::NoNumber { hint }));
        }
        let held = || self.held.values().copied();
        let now = held().fold(Area::default(), |area, held| area.with(held, 1.0));
        let whole = held()
            .filter(|_| !self.is_of_channel)
            .fold(self.past, |area, held| area.with_held(held, end_ns));
        let mean = |area: Area| (area.weight > 0.0).then(|| area.sum / area.weight);
        Ok(match self.measure.statistic {
            Statistic::Last if now.weight > 1.0 => {
                return Err(self
                    .measure
                    .mistake(MeasureError::SeveralNumbers(self.measure.subject.clone())));
            }
            Statistic::Last => mean(now),
            Statistic::Least | Statistic::Greatest => self.extreme,
            Statistic::Mean => mean(whole).or(mean(now)),
            Statistic::Integral => self.has_found.then_some(whole.sum),
        })
    }

    /// In a table, the path begins with a row's key, or with a field that is taken from every row.
    fn read(&mut self, sample: &Sample, key: u64, payload: &Payload, numbers: &mut Vec<f64>) {
        if self.path.is_empty() && sample.schema.is_number() {
            return numbers.extend(Number::decode(payload.bytes()).map(|it| it.value()));
        }
        let json = sample.schema.to_json(payload).unwrap_or_default();
        let label = (sample.kind == BlockKind::Table).then(|| {
            if payload.name().is_empty() { key.to_string() } else { payload.name().into() }
        });
        let first = self.path.split('.').next().unwrap_or_default();
        let path = match &label {
            Some(label) if !first.is_empty() && json.get(first).is_none() => {
                let rest = self.path.strip_prefix(label);
                rest.and_then(|rest| rest.strip_prefix('.').or(rest.is_empty().then_some("")))
            }
            _ => Some(&*self.path),
        };
        path.inspect(|path| gather(&json, path, numbers));
        if !self.has_found && numbers.is_empty() {
            let choices = self.choices.get_or_insert_default();
            let row = label.map(|label| format!("{}.{label}", self.name));
            let whole = (row.is_none() || json.is_object()).then(|| self.name.clone());
            whole.into_iter().chain(row).for_each(|name| name_numbers(&json, name, choices));
        }
    }
}

impl Measure {
    pub(crate) fn subject(&self) -> &str {
        &self.subject
    }

    fn mistake(&self, fault: impl Into<Error>) -> Error {
        Error::at(format!("--measure {}", self.text), fault)
    }
}

/// The numbers at `path`. A list with no index gives all of its own, and a record needs a field.
fn gather(json: &Value, path: &str, numbers: &mut Vec<f64>) {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    match (json, first.parse::<usize>()) {
        (Value::Array(items), Ok(index)) => {
            items.get(index).into_iter().for_each(|it| gather(it, rest, numbers))
        }
        (Value::Array(items), Err(_)) => items.iter().for_each(|it| gather(it, path, numbers)),
        (Value::Object(fields), _) => {
            fields.get(first).into_iter().for_each(|it| gather(it, rest, numbers))
        }
        _ => numbers.extend(as_number(json).filter(|_| path.is_empty())),
    }
}

fn as_number(json: &Value) -> Option<f64> {
    match json {
        Value::Bool(truth) => Some(u8::from(*truth).into()),
        // As protobuf's JSON spells them.
        Value::String(text) => text.parse().ok().filter(|number: &f64| !number.is_finite()),
        other => other.as_f64(),
    }
}

fn name_numbers(json: &Value, name: String, names: &mut Vec<String>) {
    match json {
        Value::Array(items) => {
            items.first().into_iter().for_each(|it| name_numbers(it, name.clone(), names))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| name_numbers(it, format!("{name}.{key}"), names))
        }
        _ if names.len() < MOST_CHOICES && as_number(json).is_some() && !names.contains(&name) => {
            names.push(name)
        }
        _ => {}
    }
}
