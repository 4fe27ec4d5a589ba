//! Downloads and uploads of values, in the phase that is open.

use std::ffi::{c_char, c_void};

use fuss_sdk::Data;
use fuss_sdk::dynamic::{BlockKind, Shape, Stored, payload_of};

use crate::arguments::{FussKey, duration};
use crate::link::{FussLink, with_link};
use crate::pointers::{fill, items, place, text};
use crate::status::{Error, FussStatus, Result};

pub fn shape_of<T: Data>(name: &str, kind: BlockKind) -> Shape<'_> {
    Shape { name, kind, type_name: T::TYPE_NAME, keyed_by_text: false }
}

pub fn decode<T: Data>(stored: &Stored) -> Result<T> {
    stored.decode().map_err(|error| {
        Error::new(FussStatus::FussErrorType, format!("it is no {}: {error}", T::TYPE_NAME))
    })
}

unsafe fn download<T: Data>(
    function: &str,
    link: *mut FussLink,
    block: *const c_char,
    deliver: impl FnOnce(T) -> Result,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let name = text(block, "block")?;
            let contents =
                decode(link.member.download(shape_of::<T>(name, BlockKind::Value))?.value());
            contents.and_then(deliver).map_err(|error| error.about("block", name))
        })
    }
}

/// Where a write goes: the block's kind, the row, and the seconds after which a message arrives.
pub type Address = (BlockKind, FussKey, f64);
const VALUE: Address = (BlockKind::Value, FussKey::NONE, 0.0);

pub unsafe fn upload<T: Data>(
    function: &str,
    link: *mut FussLink,
    (block, (kind, key, after)): (*const c_char, Address),
    contents: impl FnOnce() -> Result<T>,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let name = text(block, argument_for(kind))?;
            let data = contents().map_err(|error| error.about("block", name))?;
            let (key, after_ns) = (key.read()?, duration(after, "after", 0.0)?.as_nanos() as u64);
            let shape =
                Shape { keyed_by_text: !key.name().is_empty(), ..shape_of::<T>(name, kind) };
            Ok(link.member.upload(shape, key, after_ns, |name| Some(payload_of(data, name)))?)
        })
    }
}

fn argument_for(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Channel => "channel",
        BlockKind::Table => "table",
        _ => "block",
    }
}

/// Reads a number as it stood when the phase began. It is zero until it is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_number(
    link: *mut FussLink,
    block: *const c_char,
    number: *mut f64,
) -> FussStatus {
    unsafe {
        download("fuss_download_number", link, block, |found| {
            place(number, "number")?.write(found);
            Ok(())
        })
    }
}

/// Reads an array into room for `capacity` doubles. It is empty until it is written.
///
/// If `length` is NULL, the array must have exactly `capacity`. Otherwise it may have fewer, and
/// `*length` says how many, even with `FUSS_ERROR_LENGTH`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_array(
    link: *mut FussLink,
    block: *const c_char,
    numbers: *mut f64,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        download("fuss_download_array", link, block, |found: Vec<f64>| {
            fill(&found, numbers, capacity, length, "numbers")
        })
    }
}

/// Reads bytes, with `capacity` and `length` as for `fuss_download_array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_bytes(
    link: *mut FussLink,
    block: *const c_char,
    bytes: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        download("fuss_download_bytes", link, block, |found: Vec<u8>| {
            fill(&found, bytes.cast(), capacity, length, "bytes")
        })
    }
}

/// Replaces a number when the phase ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_number(
    link: *mut FussLink,
    block: *const c_char,
    number: f64,
) -> FussStatus {
    unsafe { upload("fuss_upload_number", link, (block, VALUE), || Ok(number)) }
}

/// Replaces an array when the phase ends. The numbers are copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_array(
    link: *mut FussLink,
    block: *const c_char,
    numbers: *const f64,
    length: usize,
) -> FussStatus {
    unsafe {
        upload("fuss_upload_array", link, (block, VALUE), || {
            Ok(items(numbers, length, "numbers")?.to_vec())
        })
    }
}

/// Replaces bytes when the phase ends. They are copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_bytes(
    link: *mut FussLink,
    block: *const c_char,
    bytes: *const c_void,
    length: usize,
) -> FussStatus {
    unsafe {
        upload("fuss_upload_bytes", link, (block, VALUE), || {
            Ok(items(bytes.cast::<u8>(), length, "bytes")?.to_vec())
        })
    }
}
