//! Learning on a thread of its own, while the game goes on.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use playalike::Problem;
use playalike::learning::{Monitor, Update};
use serde_json::json;

use super::ProjectSession;
use crate::learning::{Learning, TrainingResult, train};
use crate::lock::lock;
use crate::proposals;

impl ProjectSession {
    pub(super) fn is_learning_chosen(&self) -> bool {
        self.learning.under_way.as_ref() == Some(&self.loaded.name)
    }

    pub fn start_learning(&mut self) {
        if self.learning.under_way.is_some() {
            self.learning.is_due_again = true;
        } else if let Err(problem) = self.spawn_learning() {
            self.learning.outcome = Some(Err(problem.into()));
        }
    }

    pub fn start_growing(&mut self) {
        self.learning.is_to_grow = true;
        self.start_learning();
    }

    /// The model had every proposal, so it is learned again from the designer's file, whatever the verdict.
    pub fn decide(&mut self, title: &str, is_accepted: bool) -> Result<(), Problem> {
        proposals::decide(&self.project, &self.loaded, (title, is_accepted))?;
        self.look_at_files();
        if self.learning.under_way.is_none() {
            self.start_learning();
        }
        Ok(())
    }

    fn spawn_learning(&mut self) -> Result<(), Problem> {
        let grow = std::mem::take(&mut self.learning.is_to_grow);
        let refuse = |cause, hint| Err(Problem::new(&self.project.folder, cause).hint(hint));
        if self.loaded.name.is_empty() {
            let hint = "put a tree.xml or a contexts.toml in this folder";
            return refuse("there is no behavior to learn", hint);
        }
        let paths = self.recordings.taught().map(|one| self.project.path(&one.file));
        let recordings: Vec<_> = paths.collect::<Result<_, _>>()?;
        if recordings.is_empty() {
            let hint = "play first, or put recordings in recordings/";
            return refuse("there is nothing to learn from yet", hint);
        }
        let (behavior, folder) = self.loaded.paths(&self.project)?;
        let (session, project, monitor) =
            (self.itself.clone(), self.project.clone(), self.monitor());
        let held_out =
            self.loaded.model.as_ref().map(|it| it.teachers().held_out).unwrap_or_default();
        self.learning.under_way = Some(self.loaded.name.clone());
        thread::spawn(move || {
            let outcome =
                train(&project, (&behavior, folder, grow), &recordings, &held_out, &monitor);
            if let Some(session) = session.upgrade() {
                lock(&session).end_learning(outcome);
            }
        });
        Ok(())
    }

    /// Tells the clients of each new percent.
    fn monitor(&self) -> Monitor {
        let outboxes: Vec<_> = self.clients.values().map(|client| client.outbox.clone()).collect();
        let told = AtomicU64::new(u64::MAX);
        Monitor::new(move |update| {
            let Update::Progress(label, share) = update else { return };
            let percent = (share * 100.0) as u64;
            if told.swap(percent, Ordering::Relaxed) != percent {
                outboxes.iter().for_each(|outbox| {
                    outbox.send("progress", json!({ "label": label, "share": share }))
                });
            }
        })
    }

    fn end_learning(&mut self, outcome: TrainingResult) {
        let outcome = Some(outcome).filter(|_| self.is_learning_chosen());
        if matches!(outcome, Some(Ok(_))) {
            self.bring_on_agents();
        }
        let was =
            std::mem::replace(&mut self.learning, Learning { outcome, ..Learning::default() });
        if was.is_due_again {
            self.learning.is_to_grow = was.is_to_grow;
            self.start_learning();
        }
        self.look_at_files();
    }
}
