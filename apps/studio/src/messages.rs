//! What the page and the server say to each other. `page/types.js` describes the replies.
//! The page is served by the same binary, so none of this is kept between releases.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use playalike::Dials;
use playalike_scene::{EntityId, Problem, Seconds};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::blind::{Opinion, Rater};

/// A browser that is further behind gets no frames until it has caught up.
const MOST_UNSENT: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Enter(String),
    Behavior(String),
    Place(usize),
    Play { name: String },
    Input(Value),
    Stop(()),
    RestartGame(()),
    Crowd(usize),
    Watch(Option<EntityId>),
    Learn(()),
    Grow(()),
    Decide { title: String, is_accepted: bool },
    Dials(Dials),
    Open { file: String, player: Option<EntityId> },
    Seek(Seconds),
    Examples(usize),
    Trim { file: String, from: Seconds, to: Seconds },
    Discard(String),
    Restore(String),
    RecordAgents(()),
    BeginRating(Rater),
    Rate(Opinion),
    Ratings(()),
}

#[derive(Clone)]
pub struct Outbox {
    sender: UnboundedSender<String>,
    pub backlog: Arc<AtomicUsize>,
}

impl Outbox {
    pub fn new() -> (Self, UnboundedReceiver<String>) {
        let (sender, receiver) = unbounded_channel();
        (Self { sender, backlog: Arc::default() }, receiver)
    }

    pub fn is_behind(&self) -> bool {
        self.backlog.load(Ordering::Relaxed) > MOST_UNSENT
    }

    /// So that answers do not pile up for a browser that asks and never listens.
    pub fn let_catch_up(&self) {
        while self.is_behind() && !self.sender.is_closed() {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn send(&self, subject: &str, body: impl Serialize) {
        self.backlog.fetch_add(1, Ordering::Relaxed);
        // It fails only if the browser has gone, which the connection's thread is about to learn.
        _ = self.sender.send(serde_json::to_string(&(subject, body)).unwrap_or_default());
    }

    pub fn complain(&self, problem: &Problem) {
        self.send("problem", described(problem));
    }
}

pub fn described(problem: &Problem) -> Value {
    json!({ "file": problem.file.to_string_lossy(), "line": problem.line, "cause": problem.cause, "help": problem.hint })
}

pub fn all_described<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Value {
    const MOST_SHOWN: usize = 20;
    problems.into_iter().take(MOST_SHOWN).map(described).collect()
}

/// For where the page shows only one.
pub fn first_problem(error: playalike::Error) -> Problem {
    let first = error.problems().first().cloned();
    first.unwrap_or_else(|| Problem::new("the game".as_ref(), error))
}
