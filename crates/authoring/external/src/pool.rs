//! A game's processes between their matches. An engine may take longer to start than to play one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::connection::Connection;

/// Its clones share the processes, which end with the last of them.
#[derive(Clone, Default)]
pub struct Pool(Arc<Idle>);

#[derive(Default)]
struct Idle(Mutex<Vec<Connection>>);

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Option<Connection> {
        self.idle().pop()
    }

    pub fn put(&self, connection: Connection) {
        self.idle().push(connection);
    }
}

impl Drop for Idle {
    /// Side by side, since each may take a second to end.
    fn drop(&mut self) {
        let connections = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        thread::scope(|scope| {
            for connection in connections.drain(..) {
                _ = thread::Builder::new().spawn_scoped(scope, || drop(connection));
            }
        });
    }
}
