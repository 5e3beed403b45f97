//! Learning on a thread of its own, while the game goes on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use playalike::learning::{Checks, HoldOut, LearnOptions, Monitor, RecordingSet, Update, learn};
use playalike::{Error, Problem};
use playalike_project::inputs;
use serde_json::{Value, json};

use super::{ProjectSession, lock};
use crate::messages::all_described;
use crate::project::Project;

struct TrainingRun {
    summary: String,
    /// The behavior's names that are a slip away from one in the recordings.
    misspelt: Vec<Problem>,
    warnings: Vec<Problem>,
    took: Duration,
}

type TrainingResult = Result<TrainingRun, Error>;

#[derive(Default)]
pub struct Learning {
    /// The behavior that is being learned.
    under_way: Option<String>,
    /// Whether it was asked for again meanwhile.
    is_due_again: bool,
    outcome: Option<TrainingResult>,
}

impl Learning {
    /// What was asked for and what came of it belong to the behavior that was chosen before.
    pub fn forget_behavior(&mut self) {
        (self.is_due_again, self.outcome) = (false, None);
    }

    pub fn misspelt(&self) -> &[Problem] {
        let run = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
        run.map_or(&[], |run| &run.misspelt)
    }

    pub fn status(&self) -> Value {
        let run = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
        json!({
            "is_under_way": self.under_way.is_some(),
            "summary": run.map(|run| &run.summary),
            "seconds": run.map(|run| run.took.as_secs_f64()),
            "warnings": all_described(run.iter().flat_map(|run| &run.warnings)),
            "problems": all_described(self.outcome.iter().filter_map(|outcome| outcome.as_ref().err()).flat_map(Error::problems)),
        })
    }
}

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

    fn spawn_learning(&mut self) -> Result<(), Problem> {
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
            let outcome = train(&project, (&behavior, folder), &recordings, &held_out, &monitor);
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

/// Those who were held out of the last model stay out of the next.
fn train(
    project: &Project,
    (behavior, folder): (&Path, PathBuf),
    recordings: &[PathBuf],
    held_out: &BTreeSet<String>,
    monitor: &Monitor,
) -> TrainingResult {
    let started = Instant::now();
    let (behavior, recordings) =
        (inputs::behavior(behavior)?, RecordingSet::open(recordings, monitor)?);
    let game = recordings.game().and_then(|name| project.game(name.as_str()));
    let options = LearnOptions {
        output: Some(folder),
        hold_out: (held_out & &recordings.groups()).into_iter().map(HoldOut::Group).collect(),
        // A short take lacks many names.
        checks: Checks { allow_unseen: true, ..Checks::default() },
        game: game.as_deref(),
        ..LearnOptions::default()
    };
    let summary = learn(&behavior, recordings, options, monitor)?.summary.text;
    let is_misspelt =
        |it: &Problem| it.hint.as_ref().is_some_and(|hint| hint.starts_with("did you mean"));
    let (misspelt, warnings) = monitor.warnings().into_iter().partition(is_misspelt);
    Ok(TrainingRun { summary, misspelt, warnings, took: started.elapsed() })
}
