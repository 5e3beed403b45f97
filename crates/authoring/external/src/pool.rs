//! A game's processes between their matches. An engine may take longer to start than to play one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use playalike_agent::Error;
use playalike_scene::Problem;
use serde::de::DeserializeOwned;

use crate::connection::Connection;
use crate::external_match::Link;
use crate::messages::Request;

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
}

/// A process while it plays a match. Afterwards it goes to the pool, if there is one and it has not failed.
pub struct Loan {
    /// None only while it is dropped.
    connection: Option<Connection>,
    pool: Option<Pool>,
}

impl Loan {
    pub fn new(connection: Connection, pool: Option<Pool>) -> Self {
        Self { connection: Some(connection), pool }
    }

    fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("it is taken only on dropping")
    }
}

impl Link for Loan {
    fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &Request,
        asked: String,
    ) -> Result<Reply, Error> {
        self.connection().ask(request, asked)
    }

    fn reject(&mut self, problem: Problem) -> Error {
        self.connection().reject(problem)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some((pool, connection)) =
            self.pool.as_ref().zip(self.connection.take_if(|it| !it.has_failed()))
        {
            pool.idle().push(connection);
        }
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
