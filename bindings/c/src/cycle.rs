//! The phase that is open, apart from its blocks: its name, its clock, chance and private state.

use std::ffi::{c_char, c_void};

use fuss_sdk::{Phase, Random};

use crate::link::{FussLink, with_link};
use crate::pointers::{fill, items, place, places, text};
use crate::status::{Error, FussStatus, Result};

unsafe fn tell<T>(
    function: &str,
    link: *mut FussLink,
    (answer, argument): (*mut T, &str),
    ask: impl FnOnce(&FussLink) -> Result<T>,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            place(answer, argument)?.write(ask(link)?);
            Ok(())
        })
    }
}

/// Gives the name of the phase that is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_phase(link: *mut FussLink, name: *mut *const c_char) -> FussStatus {
    unsafe {
        tell("fuss_phase", link, (name, "name"), |link| {
            let open = link.member.phase()?;
            let joined = link.phases.iter().find(|name| name.as_bytes() == open.as_bytes());
            let unknown = || Error::new(FussStatus::FussErrorInternal, "it was never joined");
            Ok(joined.ok_or_else(|| unknown().about("phase", open))?.as_ptr())
        })
    }
}

/// Gives the number of steps that were completed before this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_step(link: *mut FussLink, step: *mut u64) -> FussStatus {
    unsafe { tell("fuss_step", link, (step, "step"), |link| Ok(link.member.cycle()?.step())) }
}

/// Gives the virtual time, in seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_time(link: *mut FussLink, seconds: *mut f64) -> FussStatus {
    unsafe { tell("fuss_time", link, (seconds, "seconds"), now) }
}

/// In a timer's phase and its adjuncts, gives the seconds until that fires again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_interval(link: *mut FussLink, seconds: *mut f64) -> FussStatus {
    unsafe { tell("fuss_interval", link, (seconds, "seconds"), |link| Ok(link.member.interval()?)) }
}

fn now(link: &FussLink) -> Result<f64> {
    Ok(link.member.cycle()?.time().as_nanos() as f64 / 1e9)
}

/// Makes the module due in this event phase at a virtual time, in seconds. From any other phase, it is
/// for the module's only event phase. It replaces an earlier request, and `INFINITY` means never.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_wake_at(link: *mut FussLink, seconds: f64) -> FussStatus {
    unsafe {
        with_link("fuss_wake_at", link, |link| {
            let now = now(link)?;
            Ok(link.member.wake_at(seconds, now)?)
        })
    }
}

/// The same for a time that is so many seconds from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_wake_in(link: *mut FussLink, seconds: f64) -> FussStatus {
    unsafe { with_link("fuss_wake_in", link, |link| Ok(link.member.wake_in(seconds)?)) }
}

/// In a loop, gives the number of rounds that have gone before this one. Otherwise it is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_round(link: *mut FussLink, round: *mut u32) -> FussStatus {
    unsafe { tell("fuss_round", link, (round, "round"), |link| Ok(link.member.cycle()?.round())) }
}

/// Keeps the module's loop from settling with this round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_ask_for_another_round(link: *mut FussLink) -> FussStatus {
    unsafe {
        with_link("fuss_ask_for_another_round", link, |link| {
            Ok(link.member.ask_for_another_round()?)
        })
    }
}

/// Gives the run's seed. Before the first phase, that is the one with which the run began.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_seed(link: *mut FussLink, seed: *mut u64) -> FussStatus {
    unsafe { tell("fuss_seed", link, (seed, "seed"), |link| Ok(link.member.seed()?)) }
}

unsafe fn draw(
    function: &str,
    link: *mut FussLink,
    (purpose, entity): (*const c_char, u64),
    (numbers, count): (*mut f64, usize),
    next: impl Fn(&mut Random) -> f64,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let mut stream = link.member.cycle()?.random(text(purpose, "purpose")?, entity);
            for number in places(numbers, count, "numbers")? {
                number.write(next(&mut stream));
            }
            Ok(())
        })
    }
}

/// Draws `count` numbers, evenly from `low` up to `high`.
///
/// They depend only on the seed, the virtual time, `purpose` and `entity`, as in Rust and Python.
/// So the same call in the same phase gives the same numbers: draw all that you need at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_random_uniform(
    link: *mut FussLink,
    purpose: *const c_char,
    entity: u64,
    low: f64,
    high: f64,
    numbers: *mut f64,
    count: usize,
) -> FussStatus {
    let next = |stream: &mut Random| stream.uniform(low, high);
    unsafe { draw("fuss_random_uniform", link, (purpose, entity), (numbers, count), next) }
}

/// The same as `fuss_random_uniform`, from a normal distribution.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_random_normal(
    link: *mut FussLink,
    purpose: *const c_char,
    entity: u64,
    mean: f64,
    deviation: f64,
    numbers: *mut f64,
    count: usize,
) -> FussStatus {
    let next = |stream: &mut Random| stream.normal(mean, deviation);
    unsafe { draw("fuss_random_normal", link, (purpose, entity), (numbers, count), next) }
}

/// Ends the run after this step. `outcome` is part of its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_end_run(link: *mut FussLink, outcome: *const c_char) -> FussStatus {
    unsafe {
        with_link("fuss_end_run", link, |link| {
            Ok(link.member.end_run(text(outcome, "outcome")?.into())?)
        })
    }
}

/// In `FUSS_PHASE_SAVE`, hands over all state that is not in blocks.
///
/// A module that joins that phase and `FUSS_PHASE_LOAD` can be restarted and checkpointed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_save_state(
    link: *mut FussLink,
    state: *const c_void,
    length: usize,
) -> FussStatus {
    unsafe {
        with_link("fuss_save_state", link, |link| {
            Ok(link.member.save_state(items(state.cast::<u8>(), length, "state")?.into())?)
        })
    }
}

/// In `FUSS_PHASE_LOAD`, reads what was saved, with `capacity` and `length` as for
/// `fuss_download_array`. If nothing was, `state` stays as it is and `*length` is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_saved_state(
    link: *mut FussLink,
    state: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        with_link("fuss_saved_state", link, |link| {
            let cycle = link.member.cycle()?;
            if cycle.phase() != Phase::LOAD {
                let message = format!("state can be loaded only in phase `{}`", Phase::LOAD);
                return Err(Error::new(FussStatus::FussErrorUsage, message));
            }
            match cycle.saved_state() {
                None if length.is_null() => Ok(()),
                saved => fill(saved.unwrap_or_default(), state.cast(), capacity, length, "state"),
            }
        })
    }
}
