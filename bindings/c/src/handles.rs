//! The objects behind handles. A handle holds its slot's generation, so a stale one finds nothing.

use std::any::Any;
use std::sync::{Arc, LazyLock, PoisonError, RwLock, TryLockError};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::result::{
    Fallible, Fault, PLAYALIKE_BAD_HANDLE, PLAYALIKE_BUSY, PLAYALIKE_INTERNAL, PlayalikeResult,
    guard,
};

/// A model, a world, an agent, a crowd or a recorder.
pub type PlayalikeHandle = u64;

pub trait Object: Send + Sync + 'static {
    /// What messages call it.
    const NOUN: &str;
}

/// Its lock is never held while an object is in use, so a callback may make and free others.
static OBJECTS: LazyLock<RwLock<SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>>> =
    LazyLock::new(RwLock::default);

fn bad_handle(handle: PlayalikeHandle, noun: &str) -> Fault {
    let cause = if handle == 0 { "is null" } else { "was freed, or is of something else" };
    Fault(PLAYALIKE_BAD_HANDLE, format!("the handle of the {noun} {cause}"))
}

fn key(handle: PlayalikeHandle) -> DefaultKey {
    Some(DefaultKey::from(KeyData::from_ffi(handle)))
        .filter(|key| key.data().as_ffi() == handle)
        .unwrap_or_default()
}

pub fn add<T: Object>(object: T) -> PlayalikeHandle {
    let mut objects = OBJECTS.write().unwrap_or_else(PoisonError::into_inner);
    objects.insert(Arc::new(RwLock::new(object))).data().as_ffi()
}

fn find<T: Object>(handle: PlayalikeHandle) -> Fallible<Arc<RwLock<T>>> {
    let found = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(key(handle)).cloned();
    found.and_then(|object| object.downcast().ok()).ok_or_else(|| bad_handle(handle, T::NOUN))
}

/// Waiting could deadlock a callback, so a lock that is taken is an error.
fn unlocked<T: Object, Guard>(result: Result<Guard, TryLockError<Guard>>) -> Fallible<Guard> {
    result.map_err(|error| match error {
        TryLockError::WouldBlock => Fault(
            PLAYALIKE_BUSY,
            format!("the {} is in use, by a tick or by another thread", T::NOUN),
        ),
        TryLockError::Poisoned(_) => {
            Fault(PLAYALIKE_INTERNAL, format!("an earlier fault has left the {} unusable", T::NOUN))
        }
    })
}

pub fn read<T: Object, Answer>(
    handle: PlayalikeHandle,
    look: impl FnOnce(&T) -> Fallible<Answer>,
) -> Fallible<Answer> {
    look(&*unlocked::<T, _>(find::<T>(handle)?.try_read())?)
}

pub fn change<T: Object, Answer>(
    handle: PlayalikeHandle,
    work: impl FnOnce(&mut T) -> Fallible<Answer>,
) -> Fallible<Answer> {
    work(&mut *unlocked::<T, _>(find::<T>(handle)?.try_write())?)
}

/// Frees an object of any type, in any order: an agent keeps its model alive.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_free(handle: PlayalikeHandle) -> PlayalikeResult {
    guard(|| {
        let freed = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(key(handle));
        freed.map(drop).ok_or_else(|| bad_handle(handle, "object"))
    })
}
