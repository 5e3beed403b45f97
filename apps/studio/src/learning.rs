//! A training run, and how the last one went.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use playalike::learning::{Checks, HoldOut, LearnOptions, Monitor, RecordingSet, learn};
use playalike::{Error, Problem};
use playalike_project::inputs;
use serde_json::{Value, json};

use crate::messages::all_described;
use crate::project::Project;

pub struct TrainingRun {
    summary: String,
    /// The behavior's names that are a slip away from one in the recordings.
    misspelt: Vec<Problem>,
    warnings: Vec<Problem>,
    took: Duration,
}

pub type TrainingResult = Result<TrainingRun, Error>;

#[derive(Default)]
pub struct Learning {
    /// The behavior that is being learned.
    pub under_way: Option<String>,
    /// Whether it was asked for again meanwhile.
    pub is_due_again: bool,
    /// Whether the next run is to grow the tree first.
    pub is_to_grow: bool,
    pub outcome: Option<TrainingResult>,
}

impl Learning {
    /// What was asked for and what came of it belong to the behavior that was chosen before.
    pub fn forget_behavior(&mut self) {
        (self.is_due_again, self.is_to_grow, self.outcome) = (false, false, None);
    }

    /// Once the recordings or the behavior have changed, its cause may be gone.
    pub fn forget_failure(&mut self) {
        self.outcome.take_if(|outcome| outcome.is_err());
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

/// Those who were held out of the last model stay out of the next.
pub fn train(
    project: &Project,
    (behavior, folder, grow): (&Path, PathBuf, bool),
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
        grow,
        ..LearnOptions::default()
    };
    let summary = learn(&behavior, recordings, options, monitor)?.summary.text;
    let is_misspelt =
        |it: &Problem| it.hint.as_ref().is_some_and(|hint| hint.starts_with("did you mean"));
    let (misspelt, warnings) = monitor.warnings().into_iter().partition(is_misspelt);
    Ok(TrainingRun { summary, misspelt, warnings, took: started.elapsed() })
}
