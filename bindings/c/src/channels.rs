//! Receiving and sending messages, in the phase that is open.

use std::ffi::{c_char, c_void};

use fuss_sdk::Data;
use fuss_sdk::dynamic::BlockKind;

use crate::blocks::{decode, shape_of};
use crate::declaring::duration;
use crate::link::{FussLink, with_link};
use crate::pointers::{fill, items, place, text};
use crate::status::{Error, FussStatus, Result};

unsafe fn receive<T: Data>(
    function: &str,
    link: *mut FussLink,
    (channel, index): (*const c_char, usize),
    deliver: impl FnOnce(T) -> Result,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let name = text(channel, "channel")?;
            let mut messages = link.member.messages(shape_of::<T>(name, BlockKind::Channel))?;
            let count = messages.len();
            let missing =
                || Error::argument(format!("`index` is {index}, but it has {count} messages"));
            let message = messages.nth(index).ok_or_else(missing).and_then(decode);
            message.and_then(deliver).map_err(|error| error.about("block", name))
        })
    }
}

unsafe fn send<T: Data>(
    function: &str,
    link: *mut FussLink,
    (channel, after): (*const c_char, f64),
    message: impl FnOnce() -> Result<T>,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let name = text(channel, "channel")?;
            let message = message().map_err(|error| error.about("block", name))?.to_bytes();
            let after_ns = duration(after, "after", 0.0)?.as_nanos() as u64;
            Ok(link.member.upload(
                shape_of::<T>(name, BlockKind::Channel),
                0,
                Some(message),
                after_ns,
            )?)
        })
    }
}

/// Gives the number of messages that are new on a channel in this phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_messages(
    link: *mut FussLink,
    channel: *const c_char,
    count: *mut usize,
) -> FussStatus {
    unsafe {
        with_link("fuss_messages", link, |link| {
            let found = link.member.count_messages(text(channel, "channel")?)?;
            place(count, "count")?.write(found);
            Ok(())
        })
    }
}

/// Reads one of those messages. The first has `index` zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_receive_number(
    link: *mut FussLink,
    channel: *const c_char,
    index: usize,
    number: *mut f64,
) -> FussStatus {
    unsafe {
        receive("fuss_receive_number", link, (channel, index), |found| {
            place(number, "number")?.write(found);
            Ok(())
        })
    }
}

/// The same for an array, with `capacity` and `length` as for `fuss_download_array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_receive_array(
    link: *mut FussLink,
    channel: *const c_char,
    index: usize,
    numbers: *mut f64,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        receive("fuss_receive_array", link, (channel, index), |found: Vec<f64>| {
            fill(&found, numbers, capacity, length, "numbers")
        })
    }
}

/// The same for bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_receive_bytes(
    link: *mut FussLink,
    channel: *const c_char,
    index: usize,
    bytes: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        receive("fuss_receive_bytes", link, (channel, index), |found: Vec<u8>| {
            fill(&found, bytes.cast(), capacity, length, "bytes")
        })
    }
}

/// Sends a number that arrives `after` so many seconds of virtual time. With zero, it arrives when
/// the phase ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_send_number(
    link: *mut FussLink,
    channel: *const c_char,
    number: f64,
    after: f64,
) -> FussStatus {
    unsafe { send("fuss_send_number", link, (channel, after), || Ok(number)) }
}

/// The same for an array. The numbers are copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_send_array(
    link: *mut FussLink,
    channel: *const c_char,
    numbers: *const f64,
    length: usize,
    after: f64,
) -> FussStatus {
    unsafe {
        send("fuss_send_array", link, (channel, after), || {
            Ok(items(numbers, length, "numbers")?.to_vec())
        })
    }
}

/// The same for bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_send_bytes(
    link: *mut FussLink,
    channel: *const c_char,
    bytes: *const c_void,
    length: usize,
    after: f64,
) -> FussStatus {
    unsafe {
        send("fuss_send_bytes", link, (channel, after), || {
            Ok(items(bytes.cast::<u8>(), length, "bytes")?.to_vec())
        })
    }
}
