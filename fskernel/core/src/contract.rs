//! What can be checked of a module's words alone.

use std::collections::BTreeSet;

use fuss_proto::kernel::join_phase::Place;
use fuss_proto::kernel::{BlockKind, Declaration, JoinPhase};
use fuss_proto::{LOAD, MAX_PAYLOAD_BYTES, Payload, SAVE};
use fuss_text::{IN_BLOCK_NAMES, IN_NAMES};

use crate::error::{BlockError, Breach, PhaseBreach};

const MAX_NAME_BYTES: usize = 128;
const MAX_BLOCK_NAME_BYTES: usize = 512;
const MAX_UNIT_BYTES: usize = 64;
const MOST_CHARACTERS_SHOWN: usize = 500;

pub fn check_name(what: &'static str, name: &str) -> Result<(), Breach> {
    let (signs, most) = if what == "block" {
        (IN_BLOCK_NAMES, MAX_BLOCK_NAME_BYTES)
    } else {
        (IN_NAMES, MAX_NAME_BYTES)
    };
    if (1..=most).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
    {
        return Ok(());
    }
    Err(Breach::BadName { name: name.chars().take(MAX_NAME_BYTES).collect(), what, most, signs })
}

/// Only its form. Two modules may well agree on one that nobody else knows.
pub fn check_unit(unit: &str) -> Result<(), Breach> {
    if unit.len() <= MAX_UNIT_BYTES && !unit.contains(|c: char| c.is_control() || "[]".contains(c))
    {
        return Ok(());
    }
    Err(Breach::BadUnit { unit: unit.chars().take(MAX_UNIT_BYTES).collect(), most: MAX_UNIT_BYTES })
}

/// Checks all that can be checked of one declaration alone, so that its indexes can be trusted.
pub fn check_declaration(declaration: &Declaration) -> Result<(), Breach> {
    declaration.blocks.iter().try_for_each(|block| check_name("block", &block.name))?;
    declaration.blocks.iter().try_for_each(|block| check_unit(&block.unit))?;
    let mut phases = BTreeSet::new();
    for join in &declaration.phases {
        check_name("phase", &join.phase)?;
        if !phases.insert(&join.phase) {
            return Err(Breach::JoinsTwice(join.phase.clone()));
        }
        check_membership(join, declaration)
            .map_err(|fault| Breach::InPhase { phase: join.phase.clone(), fault })?;
    }
    if declaration.catches_up && !(declaration.edge && phases.iter().any(|&name| name == SAVE)) {
        return Err(Breach::CannotCatchUp);
    }
    Ok(())
}

fn check_membership(join: &JoinPhase, declaration: &Declaration) -> Result<(), PhaseBreach> {
    let block = |slot: &u32| declaration.blocks.get(*slot as usize);
    let is_channel = |slot| block(slot).is_some_and(|block| block.kind() == BlockKind::Channel);
    if !join.reads.iter().chain(&join.writes).all(|slot| block(slot).is_some()) {
        return Err(PhaseBreach::UnknownBlock);
    }
    if !join.wakes_on.iter().all(|slot| join.reads.contains(slot)) {
        return Err(PhaseBreach::WakesOnOther);
    }
    if join.observer && !join.writes.is_empty() {
        return Err(PhaseBreach::ObserverWrites);
    }
    match &join.place {
        Some(Place::Timer(timer)) if timer.interval_ns == 0 => Err(PhaseBreach::NoInterval),
        Some(Place::Request(request)) if !is_channel(&request.channel) => {
            Err(PhaseBreach::RequestsWithoutChannel)
        }
        Some(Place::Adjunct(adjunct)) if check_name("phase", &adjunct.mother).is_err() => {
            Err(PhaseBreach::BadMother)
        }
        Some(Place::Adjunct(adjunct)) if [SAVE, LOAD].contains(&adjunct.mother.as_str()) => {
            Err(PhaseBreach::AdjunctOfState)
        }
        _ if [SAVE, LOAD].contains(&join.phase.as_str()) => check_state_phase(join, declaration),
        _ => Ok(()),
    }
}

fn check_state_phase(join: &JoinPhase, declaration: &Declaration) -> Result<(), PhaseBreach> {
    let is_channel = |&slot: &u32| declaration.blocks[slot as usize].kind() == BlockKind::Channel;
    let may_read = join.phase == LOAD && declaration.edge;
    if !join.writes.is_empty() || join.observer {
        Err(PhaseBreach::StateWrites)
    } else if !may_read && !join.reads.is_empty() || join.reads.iter().any(is_channel) {
        Err(PhaseBreach::StateReads)
    } else if !declaration.phases.iter().any(|other| other.phase == LOAD) {
        Err(PhaseBreach::NeverLoads)
    } else {
        Ok(())
    }
}

/// `what` names the block, or the state.
pub fn check_size(
    payload: Option<&Payload>,
    what: impl FnOnce() -> String,
) -> Result<(), BlockError> {
    match payload.map_or(0, Payload::least_bytes) {
        ..=MAX_PAYLOAD_BYTES => Ok(()),
        bytes => Err(BlockError::TooLarge { what: what(), bytes }),
    }
}

/// A module's words, fit to be part of a line in a log or on a terminal.
pub fn one_line(text: &str) -> String {
    let shown = text.chars().take(MOST_CHARACTERS_SHOWN);
    shown.map(|c| if c.is_control() { ' ' } else { c }).collect()
}
