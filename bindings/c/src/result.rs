//! How a call ends: never by unwinding into the caller.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went.
pub type PlayalikeResult = u32;
pub const PLAYALIKE_OK: PlayalikeResult = 0;
/// A handle is zero, was freed, or is of another type.
pub const PLAYALIKE_BAD_HANDLE: PlayalikeResult = 1;
/// A pointer is null, a number is out of range, or an entity is not in the world.
pub const PLAYALIKE_BAD_ARGUMENT: PlayalikeResult = 2;
/// A model, a saved agent or a recording is at fault.
pub const PLAYALIKE_REFUSED: PlayalikeResult = 3;
/// Another thread, or the call that led to this callback, is using the object.
pub const PLAYALIKE_BUSY: PlayalikeResult = 4;
/// The self-check has caught a leaf. The intents are still filled in.
pub const PLAYALIKE_HIDDEN_STATE: PlayalikeResult = 5;
/// A fault of the library's own. Free the objects that the call was given.
pub const PLAYALIKE_INTERNAL: PlayalikeResult = 6;

pub struct Fault(pub PlayalikeResult, pub String);

pub type Fallible<T = ()> = Result<T, Fault>;

impl Fault {
    pub fn argument(message: impl ToString) -> Self {
        Self(PLAYALIKE_BAD_ARGUMENT, message.to_string())
    }

    pub fn at_index(self, index: usize) -> Self {
        Self(self.0, format!("at index {index}, {}", self.1))
    }

    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref().copied());
        Self(PLAYALIKE_INTERNAL, format!("a fault in Playalike: {}", message.unwrap_or("unknown")))
    }
}

impl From<playalike::Error> for Fault {
    fn from(error: playalike::Error) -> Self {
        Self(PLAYALIKE_REFUSED, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn guard(call: impl FnOnce() -> Fallible) -> PlayalikeResult {
    let result = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|payload| Err(Fault::of_panic(&*payload)));
    let Err(Fault(code, message)) = result else { return PLAYALIKE_OK };
    // While a thread is ending, there is nowhere left to keep the message.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    code
}

/// Why this thread's latest failed call failed. The text lasts until another one does.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn playalike_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        assert_eq!(guard(|| panic!("out of {}", "luck")), PLAYALIKE_INTERNAL);
        let message = LAST_ERROR.with_borrow(Clone::clone);
        assert_eq!(message, c_text("a fault in Playalike: out of luck"));
    }
}
