//! The order of phases, from where each is placed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use fuss_proto::kernel::{Adjunct, Event, Timer};
use fuss_proto::{LOAD, NEVER, RESTORE, SAVE, SETUP};
use fuss_text::did_you_mean;

use crate::error::{PlanError, VirtualTime};

/// The phases that every run has.
pub const BUILT_IN: [(&str, Place); 4] =
    [(SETUP, Place::Setup), (RESTORE, Place::Restore), (SAVE, Place::Save), (LOAD, Place::Load)];

/// How deep adjuncts may hang on adjuncts.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Setup,
    Restore,
    Save,
    Load,
    Timer(Timer),
    Event(Event),
    Request { channel: String },
    Adjunct(Adjunct),
}

impl Place {
    pub fn mother(&self) -> Option<&str> {
        match self {
            Self::Adjunct(adjunct) => Some(&adjunct.mother),
            _ => None,
        }
    }

    pub fn priority(&self) -> i32 {
        match self {
            Self::Timer(Timer { priority, .. }) | Self::Event(Event { priority }) => *priority,
            _ => 0,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setup => write!(f, "once, before the first step"),
            Self::Restore => write!(f, "once, when a run is restored"),
            Self::Save => write!(f, "when private state is saved"),
            Self::Load => write!(f, "when a module joins a run under way"),
            Self::Request { channel } => write!(f, "for each message on {channel}"),
            Self::Adjunct(Adjunct { mother, after, tightness }) => {
                let side = if *after { "after" } else { "before" };
                write!(f, "{side} {mother}, tightness {tightness}")
            }
            Self::Event(_) => write!(f, "when a member is due"),
            Self::Timer(Timer { interval_ns: NEVER, offset_ns, .. }) => {
                write!(f, "once, at {}", VirtualTime(*offset_ns))
            }
            Self::Timer(Timer { interval_ns, offset_ns: 0, .. }) => {
                write!(f, "every {}", VirtualTime(*interval_ns))
            }
            Self::Timer(Timer { interval_ns, offset_ns, .. }) => {
                write!(f, "every {} from {}", VirtualTime(*interval_ns), VirtualTime(*offset_ns))
            }
        }?;
        match self.priority() {
            0 => Ok(()),
            i32::MIN => write!(f, ", last"),
            priority => write!(f, ", priority {priority}"),
        }
    }
}

/// Each phase that is no adjunct, with the order in which it and all its adjuncts run.
pub fn sequences(places: &BTreeMap<String, Place>) -> Result<BTreeMap<&str, Vec<&str>>, PlanError> {
    let mut adjuncts: BTreeMap<&str, Vec<(&str, &Adjunct)>> = BTreeMap::new();
    for (name, place) in places {
        check_ancestry(name, places)?;
        if let Place::Adjunct(adjunct) = place {
            adjuncts.entry(&adjunct.mother).or_default().push((name, adjunct));
        }
    }
    let roots = places.iter().filter(|(_, place)| place.mother().is_none());
    Ok(roots.map(|(name, _)| (name.as_str(), unfold(name, &adjuncts))).collect())
}

fn unfold<'a>(name: &'a str, adjuncts: &BTreeMap<&str, Vec<(&'a str, &Adjunct)>>) -> Vec<&'a str> {
    let (mut after, mut before): (Vec<_>, Vec<_>) =
        adjuncts.get(name).into_iter().flatten().partition(|(_, adjunct)| adjunct.after);
    before.sort_by_key(|&&(name, adjunct)| (adjunct.tightness, name));
    after.sort_by_key(|&&(name, adjunct)| (Reverse(adjunct.tightness), name));
    let unfold_each = |side: Vec<&(&'a str, _)>| -> Vec<_> {
        side.into_iter().flat_map(|(name, _)| unfold(name, adjuncts)).collect()
    };
    [unfold_each(before), vec![name], unfold_each(after)].concat()
}

/// Following mothers from a phase must soon reach one that is no adjunct.
fn check_ancestry(phase: &str, places: &BTreeMap<String, Place>) -> Result<(), PlanError> {
    let mut line = vec![phase];
    let mut child = phase;
    while let Some(mother) = places.get(child).and_then(Place::mother) {
        if !places.contains_key(mother) {
            let hint = did_you_mean(mother, places.keys().map(String::as_str));
            return Err(PlanError::NoMother { phase: child.into(), mother: mother.into(), hint });
        }
        if let Some(start) = line.iter().position(|name| *name == mother) {
            let circle = line[start..].iter().chain([&mother]);
            return Err(PlanError::Loop(circle.map(|&name| name.into()).collect()));
        }
        if line.len() > MAX_DEPTH {
            return Err(PlanError::TooDeep { phase: phase.into(), most: MAX_DEPTH });
        }
        line.push(mother);
        child = mother;
    }
    Ok(())
}
