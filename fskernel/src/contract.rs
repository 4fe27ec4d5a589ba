//! What can be checked of a module's words alone.

use std::collections::BTreeSet;

use fuss_proto::kernel::{BlockKind, Declaration, JoinPhase, join_phase::Place};
use fuss_proto::{MAX_PAYLOAD_BYTES, Payload};

use crate::order::{LOAD, SAVE};

const MAX_NAME_BYTES: usize = 128;
const MOST_CHARACTERS_SHOWN: usize = 500;

/// Names end up in messages, tables and command lines, so they keep to plain characters.
pub fn check_name(what: &str, name: &str) -> Result<(), String> {
    let plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(plain) {
        return Ok(());
    }
    let shown: String = name.chars().take(MAX_NAME_BYTES).collect();
    Err(format!(
        "{shown:?} cannot name a {what}. Use 1 to {MAX_NAME_BYTES} letters, digits and `-_./`."
    ))
}

/// Checks all that can be checked of one declaration alone, so that its indexes can be trusted.
pub fn check_declaration(declaration: &Declaration) -> Result<(), String> {
    declaration.blocks.iter().try_for_each(|block| check_name("block", &block.name))?;
    let mut phases = BTreeSet::new();
    for join in &declaration.phases {
        check_name("phase", &join.phase)?;
        if !phases.insert(&join.phase) {
            return Err(format!("it joins phase `{}` twice. Join it once.", join.phase));
        }
        check_membership(join, declaration)
            .map_err(|fault| format!("in phase `{}`, {fault}", join.phase))?;
    }
    if declaration.catches_up && !(declaration.edge && phases.iter().any(|&name| name == SAVE)) {
        return Err(format!("only an edge that joins `{SAVE}` can say that it catches up"));
    }
    Ok(())
}

fn check_membership(join: &JoinPhase, declaration: &Declaration) -> Result<(), &'static str> {
    let block = |slot: &u32| declaration.blocks.get(*slot as usize);
    let is_channel = |slot| block(slot).is_some_and(|block| block.kind() == BlockKind::Channel);
    if !join.reads.iter().chain(&join.writes).all(|slot| block(slot).is_some()) {
        return Err("a block's index is past the end of the declared blocks");
    }
    if !join.wakes_on.iter().all(|slot| is_channel(slot) && join.reads.contains(slot)) {
        return Err("it can wake only on channels that it reads");
    }
    if join.observer && !join.writes.is_empty() {
        return Err("it is an observer, and cannot write");
    }
    match &join.place {
        Some(Place::Timer(timer)) if timer.interval_ns == 0 => {
            Err("the timer's interval must be more than zero")
        }
        Some(Place::Request(request)) if !is_channel(&request.channel) => {
            Err("requests must come from a channel")
        }
        Some(Place::Adjunct(adjunct)) if check_name("phase", &adjunct.mother).is_err() => {
            Err("the mother's name is not a valid one")
        }
        Some(Place::Adjunct(adjunct)) if [SAVE, LOAD].contains(&adjunct.mother.as_str()) => {
            Err("the mother is one that can have no adjuncts")
        }
        _ if [SAVE, LOAD].contains(&join.phase.as_str()) => check_state_phase(join, declaration),
        _ => Ok(()),
    }
}

fn check_state_phase(join: &JoinPhase, declaration: &Declaration) -> Result<(), &'static str> {
    let is_channel = |&slot: &u32| declaration.blocks[slot as usize].kind() == BlockKind::Channel;
    let may_read = join.phase == LOAD && declaration.edge;
    if !join.writes.is_empty() || join.observer {
        Err("it can neither write blocks nor observe")
    } else if !may_read && !join.reads.is_empty() || join.reads.iter().any(is_channel) {
        Err("it cannot read blocks. Only an edge can, in `load-state`, and no channels")
    } else if !declaration.phases.iter().any(|other| other.phase == LOAD) {
        Err("it saves a state that it never loads. Join `load-state` too")
    } else {
        Ok(())
    }
}

/// `what` names the block, or the state.
pub fn check_size(payload: Option<&Payload>, what: impl FnOnce() -> String) -> Result<(), String> {
    match payload.map_or(0, Payload::least_bytes) {
        ..=MAX_PAYLOAD_BYTES => Ok(()),
        bytes => Err(format!(
            "{bytes} bytes are too large for {}: the limit is {} MiB. Split it, as into the rows \
             of a table.",
            what(),
            MAX_PAYLOAD_BYTES >> 20
        )),
    }
}

/// A module's words, fit to be part of a line in a log or on a terminal.
pub fn one_line(text: &str) -> String {
    let shown = text.chars().take(MOST_CHARACTERS_SHOWN);
    shown.map(|c| if c.is_control() { ' ' } else { c }).collect()
}
