//! Receiving and sending messages, in the phase that is open.

use std::ffi::{c_char, c_void};

use fuss_sdk::Data;
use fuss_sdk::dynamic::BlockKind;

use crate::arguments::FussKey;
use crate::blocks::{Address, decode, shape_of, upload};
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
            let messages =
                link.member.download(shape_of::<T>(name, BlockKind::Channel))?.messages();
            let count = messages.len();
            let missing =
                || Error::argument(format!("`index` is {index}, but it has {count} messages"));
            let message = messages.get(index).ok_or_else(missing).and_then(decode);
            message.and_then(deliver).map_err(|error| error.about("block", name))
        })
    }
}

fn later(after: f64) -> Address {
    (BlockKind::Channel, FussKey::NONE, after)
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
            let shape = link.member.declared(text(channel, "channel")?, BlockKind::Channel)?;
            let found = link.member.download(shape)?.messages().len();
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
    unsafe { upload("fuss_send_number", link, (channel, later(after)), || Ok(number)) }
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
        upload("fuss_send_array", link, (channel, later(after)), || {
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
        upload("fuss_send_bytes", link, (channel, later(after)), || {
            Ok(items(bytes.cast::<u8>(), length, "bytes")?.to_vec())
        })
    }
}
