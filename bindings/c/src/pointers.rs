//! Checking the pointers that C hands over. Each must be NULL, or valid for as long as the call.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::status::{Error, FussStatus, Result};

pub fn null(argument: &str, expected: &str) -> Error {
    Error::argument(format!("`{argument}` is NULL, but must be {expected}"))
}

pub unsafe fn text<'a>(pointer: *const c_char, argument: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(argument, "a string"));
    }
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Error::argument(format!("`{argument}` must be UTF-8, not {text:?}")))
}

/// Where a result goes. C need not have initialised it.
pub unsafe fn place<'a, T>(pointer: *mut T, argument: &str) -> Result<&'a mut MaybeUninit<T>> {
    let place = unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() };
    place.ok_or_else(|| null(argument, "a place for the result"))
}

/// NULL will do for no items.
fn check_buffer<T>(pointer: *const T, length: usize, argument: &str) -> Result {
    if length > isize::MAX as usize / size_of::<T>() {
        let message = format!("`{argument}` cannot have a length of {length}. Was it negative?");
        Err(Error::argument(message))
    } else if length > 0 && pointer.is_null() {
        Err(null(argument, &format!("a buffer of length {length}")))
    } else if length > 0 && !pointer.is_aligned() {
        Err(Error::argument(format!("`{argument}` must be aligned to {} bytes", align_of::<T>())))
    } else {
        Ok(())
    }
}

pub unsafe fn items<'a, T>(pointer: *const T, length: usize, argument: &str) -> Result<&'a [T]> {
    check_buffer(pointer, length, argument)?;
    Ok(if length == 0 { &[] } else { unsafe { slice::from_raw_parts(pointer, length) } })
}

pub unsafe fn places<'a, T>(
    pointer: *mut T,
    length: usize,
    argument: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    check_buffer(pointer, length, argument)?;
    Ok(if length == 0 {
        &mut []
    } else {
        unsafe { slice::from_raw_parts_mut(pointer.cast(), length) }
    })
}

/// Copies all of `contents` or nothing. With no `length` to tell, they must fill the buffer.
pub unsafe fn fill<T: Copy>(
    contents: &[T],
    buffer: *mut T,
    capacity: usize,
    length: *mut usize,
    argument: &str,
) -> Result {
    check_buffer(buffer, capacity, argument)?;
    let found = contents.len();
    let misfit = |message| Err(Error::new(FussStatus::FussErrorLength, message));
    if !length.is_null() {
        unsafe { length.write(found) };
    } else if found != capacity {
        let hint = if found == 0 { ". A block is empty until it is written." } else { "" };
        return misfit(format!("expected a length of {capacity}, but it has {found}{hint}"));
    }
    if found > capacity {
        return misfit(format!("it has a length of {found}, but the buffer only {capacity}"));
    }
    if found > 0 {
        unsafe { ptr::copy_nonoverlapping(contents.as_ptr(), buffer, found) };
    }
    Ok(())
}
