//! Where two runs first differ.

use std::collections::BTreeSet;

use fuss_proto::kernel::BlockKind;
use serde::Serialize;

use crate::tape::{Entry, Tape, Track};

#[derive(Serialize)]
pub struct Parting {
    /// Steps before this one are forgotten, and so are not compared.
    from: u64,
    /// The first step at which each block differs, or the time does, from the earliest.
    steps: Vec<(u64, String)>,
    /// How many blocks both have written, and those that each has to itself.
    shared: usize,
    own: [Vec<String>; 2],
}

impl Parting {
    /// Up to the end of the shorter.
    pub fn of([one, other]: [&Tape; 2]) -> Self {
        let from = one.first().step.max(other.first().step);
        let to = one.last().step.min(other.last().step);
        let is_at_another_time = |&step: &u64| {
            let (ours, theirs) = (one.at(step), other.at(step));
            ours.step == step && theirs.step == step && ours.time_ns != theirs.time_ns
        };
        let time = one.steps().filter(|step| (from..=to).contains(step)).find(is_at_another_time);
        let mut steps = Vec::from_iter(time.map(|step| (step, "the time".to_owned())));
        let pairs = one.tracks().filter_map(|(name, it)| Some((name, (it, other.track(name)?))));
        let pairs = Vec::from_iter(pairs);
        for &(name, tracks) in &pairs {
            let keys = BTreeSet::from_iter(tracks.0.keys().chain(tracks.1.keys()));
            let first =
                keys.into_iter().filter_map(|key| first_difference(tracks, key, from)).min();
            steps.extend(match tracks.0.unit == tracks.1.unit {
                true => first.filter(|&step| step <= to).map(|step| (step, name.into())),
                false => Some((from, format!("the unit of {name}"))),
            });
        }
        steps.sort();
        // Those with a space are figures of events and loops.
        let shared = pairs.iter().filter(|(name, _)| !name.contains(' ')).count();
        let own = [(one, other), (other, one)].map(|(tape, other)| {
            let names = tape.tracks().map(|it| it.0).filter(|name| other.track(name).is_none());
            names.map(String::from).collect()
        });
        Self { from, steps, shared, own }
    }
}

fn first_difference((one, other): (&Track, &Track), key: u64, from: u64) -> Option<u64> {
    let (mut ours, mut theirs) = (changes(one, key, from), changes(other, key, from));
    loop {
        match (ours.next(), theirs.next()) {
            (Some(our), Some(their)) if our == their => {}
            (our, their) => return our.into_iter().chain(their).map(|it| it.0).min(),
        }
    }
}

/// Each step that has left a row otherwise, with its bytes then. Of a channel, every message.
fn changes(track: &Track, key: u64, from: u64) -> impl Iterator<Item = (u64, Option<&[u8]>)> {
    let is_channel = track.kind == BlockKind::Channel;
    let is_known = move |it: &&Entry| !is_channel || from == 0 || it.mark.step > from;
    let entries = track.writes(key, 0).filter(is_known);
    let mut writes = entries
        .map(move |it| (it.mark.step.max(from), it.payload.as_ref().map(|it| it.bytes())))
        .peekable();
    let mut held = None;
    std::iter::from_fn(move || {
        loop {
            let write @ (step, bytes) = writes.next()?;
            let is_last_of_step = writes.peek().is_none_or(|next| next.0 > step);
            if is_channel || is_last_of_step && std::mem::replace(&mut held, bytes) != bytes {
                return Some(write);
            }
        }
    })
}
