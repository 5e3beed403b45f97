//! All reading and writing through the caller's pointers. Each must be null or valid for the call.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::result::{Fallible, Fault};

fn null(name: &str) -> Fault {
    Fault::argument(format!("`{name}` is null"))
}

pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Fallible<Option<&'a str>> {
    // SAFETY: the caller's text ends in a zero byte.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Fault::argument(format!("`{name}` is not UTF-8")))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Fallible<&'a str> {
    // SAFETY: as for this function.
    unsafe { optional_text(text, name) }?.ok_or_else(|| null(name))
}

fn check_items<T>(start: *const T, count: usize, name: &str) -> Fallible {
    if start.is_null() {
        Err(null(name))
    } else if !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        Err(Fault::argument(format!("`{name}` is misaligned, or its count is negative")))
    } else {
        Ok(())
    }
}

/// It may be null if there are none.
pub unsafe fn items<'a, T>(start: *const T, count: usize, name: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_items(start, count, name)?;
    // SAFETY: the caller has so many there.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// Room for results, which need not be initialized.
pub unsafe fn places<'a, T>(
    start: *mut T,
    count: usize,
    name: &str,
) -> Fallible<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_items(start, count, name)?;
    // SAFETY: the caller has room for so many there.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), count) })
}

/// Fills one result. It is zeroed first, so that a failed call leaves a null handle.
pub unsafe fn answer<T: Default>(
    out: *mut T,
    name: &str,
    work: impl FnOnce() -> Fallible<T>,
) -> Fallible {
    // SAFETY: as for this function.
    let place = &mut unsafe { places(out, 1, name) }?[0];
    place.write(T::default());
    place.write(work()?);
    Ok(())
}
