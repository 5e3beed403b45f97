//! A game's processes between their matches. An engine may take longer to start than to play one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::connection::Connection;

/// Its clones share the processes, which end with the last of them.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Vec<Connection>>>);

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Option<Connection> {
        self.idle().pop()
    }

    pub fn put(&self, connection: Connection) {
        self.idle().push(connection);
    }
}
