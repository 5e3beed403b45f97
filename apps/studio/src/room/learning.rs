//! Learning on a thread of its own, while the game goes on.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use playalike_scene::Problem;
use serde_json::{Value, json};

use super::{Room, lock};
use crate::messages::all_described;
use crate::{Lesson, Progress};

type Outcome = Result<(Lesson, Duration), Vec<Problem>>;

#[derive(Default)]
pub struct Learning {
    /// The behavior that is being learned.
    under_way: Option<String>,
    /// Whether it was asked for again meanwhile.
    is_due_again: bool,
    outcome: Option<Outcome>,
}

impl Learning {
    /// What was asked for and what came of it belong to the behavior that was chosen before.
    pub fn forget_behavior(&mut self) {
        (self.is_due_again, self.outcome) = (false, None);
    }

    pub fn misspelt(&self) -> &[Problem] {
        let lesson = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
        lesson.map_or(&[], |(lesson, _)| &lesson.misspelt)
    }

    pub fn status(&self) -> Value {
        let lesson = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
        json!({
            "is_under_way": self.under_way.is_some(),
            "summary": lesson.map(|(lesson, _)| &lesson.summary),
            "seconds": lesson.map(|(_, took)| took.as_secs_f64()),
            "warnings": all_described(lesson.iter().flat_map(|(lesson, _)| &lesson.warnings)),
            "problems": all_described(self.outcome.iter().filter_map(|outcome| outcome.as_ref().err()).flatten()),
        })
    }
}

impl Room {
    pub(super) fn is_learning_pupil(&self) -> bool {
        self.learning.under_way.as_ref() == Some(&self.pupil.name)
    }

    pub fn start_learning(&mut self) {
        if self.learning.under_way.is_some() {
            self.learning.is_due_again = true;
        } else if let Err(problem) = self.spawn_learning() {
            self.learning.outcome = Some(Err(vec![problem]));
        }
    }

    fn spawn_learning(&mut self) -> Result<(), Problem> {
        let refuse = |cause, hint| Err(Problem::new(&self.project.folder, cause).hint(hint));
        if self.pupil.name.is_empty() {
            return refuse(
                "there is no behavior to learn",
                "put a tree.xml or a contexts.toml in this folder",
            );
        }
        let recordings: Vec<_> = self
            .shelf
            .taught()
            .map(|one| self.project.path(&one.file))
            .collect::<Result<_, _>>()?;
        if recordings.is_empty() {
            return refuse(
                "there is nothing to learn from yet",
                "play a take first, or put recordings in recordings/",
            );
        }
        let (behavior, folder) = self.pupil.paths(&self.project)?;
        let (room, learn, progress) = (self.itself.clone(), self.learn, self.progress());
        self.learning.under_way = Some(self.pupil.name.clone());
        thread::spawn(move || {
            let started = Instant::now();
            let outcome = learn(&behavior, recordings, &folder, progress)
                .map(|lesson| (lesson, started.elapsed()));
            if let Some(room) = room.upgrade() {
                lock(&room).end_learning(outcome);
            }
        });
        Ok(())
    }

    /// Tells the guests of each new percent.
    fn progress(&self) -> Progress {
        let outboxes: Vec<_> = self.guests.values().map(|guest| guest.outbox.clone()).collect();
        let told = AtomicU64::new(u64::MAX);
        Box::new(move |label, share| {
            let percent = (share * 100.0) as u64;
            if told.swap(percent, Ordering::Relaxed) != percent {
                outboxes.iter().for_each(|outbox| {
                    outbox.send("progress", json!({ "label": label, "share": share }))
                });
            }
        })
    }

    fn end_learning(&mut self, outcome: Outcome) {
        let outcome = Some(outcome).filter(|_| self.is_learning_pupil());
        if matches!(outcome, Some(Ok(_))) && self.crowd == 0 {
            self.crowd = self.setting.as_ref().map_or(0, |setting| setting.usual_agents);
        }
        let was =
            std::mem::replace(&mut self.learning, Learning { outcome, ..Learning::default() });
        if was.is_due_again {
            self.start_learning();
        }
        self.look_at_files();
    }
}
