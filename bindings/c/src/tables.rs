//! Reading and writing the rows of tables, in the phase that is open.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use fuss_sdk::Data;
use fuss_sdk::dynamic::{BlockKind, Key, Shape};

use crate::arguments::FussKey;
use crate::blocks::{Address, decode, shape_of, upload};
use crate::link::{FussLink, with_link};
use crate::pointers::{fill, items, place, text};
use crate::status::{Error, FussStatus, Result, c_string};

unsafe fn download<T: Data>(
    function: &str,
    link: *mut FussLink,
    (table, key): (*const c_char, FussKey),
    deliver: impl FnOnce(T) -> Result,
) -> FussStatus {
    unsafe {
        with_link(function, link, |link| {
            let (name, key) = (text(table, "table")?, key.read()?);
            let shape = Shape {
                keyed_by_text: !key.name().is_empty(),
                ..shape_of::<T>(name, BlockKind::Table)
            };
            let missing = || match key {
                Key::Number(number) => {
                    Error::new(FussStatus::FussErrorNoRow, format!("it has no row {number}"))
                }
                Key::Text(text) => {
                    Error::new(FussStatus::FussErrorNoRow, format!("it has no row {text:?}"))
                }
            };
            let row = link.member.download(shape)?.row(key.number()).ok_or_else(missing);
            row.and_then(decode).and_then(deliver).map_err(|error| error.about("block", name))
        })
    }
}

fn row(key: FussKey) -> Address {
    (BlockKind::Table, key, 0.0)
}

/// Lists a table's keys in their order: `*keys` points to `*count` of them, until the next call of this
/// function or of `fuss_close`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_keys(
    link: *mut FussLink,
    table: *const c_char,
    keys: *mut *const FussKey,
    count: *mut usize,
) -> FussStatus {
    unsafe {
        with_link("fuss_keys", link, |link| {
            let (keys, count) = (place(keys, "keys")?, place(count, "count")?);
            let shape = link.member.declared(text(table, "table")?, BlockKind::Table)?;
            let rows = link.member.download(shape)?.rows().map(|(number, row)| {
                let name = shape.keyed_by_text.then(|| c_string(row.name()));
                let text = name.as_deref().map_or(ptr::null(), |name| name.as_ptr());
                (FussKey { number: if shape.keyed_by_text { 0 } else { number }, text }, name)
            });
            link.keys = rows.collect::<(Vec<FussKey>, Vec<Option<CString>>)>();
            keys.write(link.keys.0.as_ptr());
            count.write(link.keys.0.len());
            Ok(())
        })
    }
}

/// Reads a row as it stood when the phase began, or returns `FUSS_ERROR_NO_ROW`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_row_number(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    number: *mut f64,
) -> FussStatus {
    unsafe {
        download("fuss_download_row_number", link, (table, key), |found| {
            place(number, "number")?.write(found);
            Ok(())
        })
    }
}

/// The same for an array, with `capacity` and `length` as for `fuss_download_array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_row_array(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    numbers: *mut f64,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        download("fuss_download_row_array", link, (table, key), |found: Vec<f64>| {
            fill(&found, numbers, capacity, length, "numbers")
        })
    }
}

/// The same for bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_download_row_bytes(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    bytes: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> FussStatus {
    unsafe {
        download("fuss_download_row_bytes", link, (table, key), |found: Vec<u8>| {
            fill(&found, bytes.cast(), capacity, length, "bytes")
        })
    }
}

/// Sets a row when the phase ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_row_number(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    number: f64,
) -> FussStatus {
    unsafe { upload("fuss_upload_row_number", link, (table, row(key)), || Ok(number)) }
}

/// The same for an array. The numbers are copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_row_array(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    numbers: *const f64,
    length: usize,
) -> FussStatus {
    unsafe {
        upload("fuss_upload_row_array", link, (table, row(key)), || {
            Ok(items(numbers, length, "numbers")?.to_vec())
        })
    }
}

/// The same for bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_upload_row_bytes(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
    bytes: *const c_void,
    length: usize,
) -> FussStatus {
    unsafe {
        upload("fuss_upload_row_bytes", link, (table, row(key)), || {
            Ok(items(bytes.cast::<u8>(), length, "bytes")?.to_vec())
        })
    }
}

/// Removes a row when the phase ends, if it is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_remove_row(
    link: *mut FussLink,
    table: *const c_char,
    key: FussKey,
) -> FussStatus {
    unsafe {
        with_link("fuss_remove_row", link, |link| {
            let (name, key) = (text(table, "table")?, key.read()?);
            let type_name = link.member.declared(name, BlockKind::Table)?.type_name.to_owned();
            let shape = Shape {
                name,
                kind: BlockKind::Table,
                type_name: &type_name,
                keyed_by_text: !key.name().is_empty(),
            };
            Ok(link.member.upload(shape, key, 0, |_| None)?)
        })
    }
}
