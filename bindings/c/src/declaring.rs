//! What a module says of itself before its first phase.

use std::ffi::{c_char, c_int};

use fuss_sdk::Phase;
use fuss_sdk::dynamic::{BlockKind, Use};

use crate::arguments::duration;
use crate::blocks::shape_of;
use crate::link::{FussLink, with_link};
use crate::pointers::text;
use crate::status::{Error, FussStatus, Result, c_string};

/// What a block holds: `FUSS_NUMBER`, `FUSS_ARRAY` or `FUSS_BYTES`.
// No enum, since C could pass any number for one.
pub type FussType = c_int;
/// A double: `f64` in Rust, and `float` in Python.
pub const FUSS_NUMBER: FussType = 1;
/// Doubles: `Vec<f64>` in Rust, and `Array` in Python.
pub const FUSS_ARRAY: FussType = 2;
/// Bytes: `Vec<u8>` in Rust, and `bytes` in Python.
pub const FUSS_BYTES: FussType = 3;
/// Makes the block a channel of such messages, as in `FUSS_CHANNEL | FUSS_NUMBER`.
pub const FUSS_CHANNEL: FussType = 16;
/// Makes it a table of such rows, keyed by numbers.
pub const FUSS_TABLE: FussType = 32;
/// Makes it a table that is keyed by text, as the values of a module's instances are.
pub const FUSS_TEXT_TABLE: FussType = 64;

unsafe fn join(
    function: &str,
    link: *mut FussLink,
    name: *const c_char,
    phase: impl FnOnce(&str) -> Result<Phase>,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let name = text(name, "name")?;
            link.member.join_phase(phase(name).map_err(|error| error.about("phase", name))?)?;
            link.phases.push(c_string(name));
            Ok(())
        })
    }
}

/// Joins a phase that fires at `offset`, and then every `interval`, in seconds of virtual time.
///
/// Of timers that fall due together, the highest `priority` goes first, and ties go by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_join_timer(
    link: *mut FussLink,
    name: *const c_char,
    interval: f64,
    offset: f64,
    priority: i32,
) -> FussStatus {
    unsafe {
        join("fuss_join_timer", link, name, |name| {
            let interval = duration(interval, "interval", 1.0)?;
            Ok(Phase::timer_from(name, interval, duration(offset, "offset", 0.0)?, priority))
        })
    }
}

/// Joins a phase that fires at time zero, and then whenever the module is due: the time of
/// `fuss_wake_at` has come, or a block of `fuss_wakes_on` has news. `priority` is as for a timer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_join_event(
    link: *mut FussLink,
    name: *const c_char,
    priority: i32,
) -> FussStatus {
    unsafe {
        join("fuss_join_event", link, name, |name| Ok(Phase::event_with_priority(name, priority)))
    }
}

/// Joins a phase that runs before `mother`. Larger `tightness` is closer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_join_before(
    link: *mut FussLink,
    name: *const c_char,
    mother: *const c_char,
    tightness: i32,
) -> FussStatus {
    unsafe {
        join("fuss_join_before", link, name, |name| {
            Ok(Phase::before(name, text(mother, "mother")?, tightness))
        })
    }
}

/// Joins a phase that runs after `mother`. Larger `tightness` is closer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_join_after(
    link: *mut FussLink,
    name: *const c_char,
    mother: *const c_char,
    tightness: i32,
) -> FussStatus {
    unsafe {
        join("fuss_join_after", link, name, |name| {
            Ok(Phase::after(name, text(mother, "mother")?, tightness))
        })
    }
}

/// Joins a phase whose place another module gives, or one of the four `FUSS_PHASE_` ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_join_named(link: *mut FussLink, name: *const c_char) -> FussStatus {
    unsafe { join("fuss_join_named", link, name, |name| Ok(Phase::named(name))) }
}

fn declare(link: &mut FussLink, how: Use, name: &str, holds: FussType) -> Result {
    let kinds = [
        (FUSS_CHANNEL, BlockKind::Channel),
        (FUSS_TABLE, BlockKind::Table),
        (FUSS_TEXT_TABLE, BlockKind::Table),
    ];
    let (flag, kind) =
        kinds.into_iter().find(|(flag, _)| holds & flag != 0).unwrap_or((0, BlockKind::Value));
    let mut shape = match holds & !flag {
        FUSS_NUMBER => shape_of::<f64>(name, kind),
        FUSS_ARRAY => shape_of::<Vec<f64>>(name, kind),
        FUSS_BYTES => shape_of::<Vec<u8>>(name, kind),
        _ => {
            let message = format!("expected FUSS_NUMBER, FUSS_ARRAY or FUSS_BYTES, not {holds}");
            return Err(Error::argument(message).about("block", name));
        }
    };
    shape.keyed_by_text = flag == FUSS_TEXT_TABLE;
    let last_phase = link.phases.len().checked_sub(1).ok_or_else(|| {
        Error::new(FussStatus::FussErrorUsage, "join the phase that uses it first")
            .about("block", name)
    })?;
    link.member.declare_block(shape, "", false, &[])?;
    Ok(link.member.uses(last_phase, how, shape)?)
}

/// The module may read `block` in the phase that it joined last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_reads(
    link: *mut FussLink,
    block: *const c_char,
    holds: FussType,
) -> FussStatus {
    unsafe {
        with_link("fuss_reads", link, |link| {
            declare(link, Use::Reads, text(block, "block")?, holds)
        })
    }
}

/// The module may write `block` in the phase that it joined last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_writes(
    link: *mut FussLink,
    block: *const c_char,
    holds: FussType,
) -> FussStatus {
    unsafe {
        with_link("fuss_writes", link, |link| {
            declare(link, Use::Writes, text(block, "block")?, holds)
        })
    }
}

/// Like `fuss_reads`, and waits for the block's news: a message, or a change to a value.
///
/// In an event phase, news makes the module due. In any other, it is skipped while there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_wakes_on(
    link: *mut FussLink,
    block: *const c_char,
    holds: FussType,
) -> FussStatus {
    unsafe {
        with_link("fuss_wakes_on", link, |link| {
            declare(link, Use::WakesOn, text(block, "block")?, holds)
        })
    }
}

/// Says that in a loop, the module itself undoes the last round whenever `fuss_round` is not zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_handles_rounds(link: *mut FussLink) -> FussStatus {
    unsafe {
        with_link("fuss_handles_rounds", link, |link| {
            Ok(link.member.declaration().map(|me| me.handles_rounds())?)
        })
    }
}

/// Says that the module advances by `fuss_interval`, so that a coupling may choose its steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_takes_any_interval(link: *mut FussLink) -> FussStatus {
    unsafe {
        with_link("fuss_takes_any_interval", link, |link| {
            Ok(link.member.declaration().map(|me| me.takes_any_interval())?)
        })
    }
}

/// Says that all that must last is in blocks, so that the module can simply be restarted.
///
/// Without this, or `fuss_save_state`, the run stops if the module is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_keeps_no_state(link: *mut FussLink) -> FussStatus {
    unsafe { with_link("fuss_keeps_no_state", link, |link| Ok(link.member.keeps_no_state()?)) }
}
