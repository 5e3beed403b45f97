//! Finishing a model by playing it: its dials move until its agents fare as people do.

mod factors;
mod people;
mod response;
mod results;
mod search;
mod trials;

use std::path::PathBuf;

use playalike_agent::{Error, Model};
use playalike_game::Game;
use playalike_output::{Monitor, Summary, files};
use playalike_tree::DIALS_FILE;

use crate::inputs;
use crate::recording_set::RecordingSet;
use crate::vetting::Checks;
use factors::Factors;
use people::People;
use trials::{PROGRESS_STEPS, Trials};

/// How to [`calibrate`].
#[derive(Clone, Debug)]
pub struct CalibrateOptions {
    /// The model's folder, in which the dials are saved if they have moved.
    pub output: Option<PathBuf>,
    /// About how many ticks the agents may play, all added up. The default is 8 million.
    pub ticks: u64,
    /// The same seed gives the same dials. The default is 1.
    pub seed: u64,
    /// What to accept in the recordings.
    pub checks: Checks,
}

impl Default for CalibrateOptions {
    fn default() -> Self {
        Self { output: None, ticks: 8_000_000, seed: 1, checks: Checks::default() }
    }
}

/// What [`calibrate`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Calibrated {
    /// With the new dials or, if none were better, with the old.
    pub model: Model,
    /// What moved, how agents fared before and after, and what they did not reach.
    pub summary: Summary,
}

/// Plays a model, and moves a few of its dials until its outcomes and timing are those of the
/// recordings on each map. Players that the model held out are left out.
///
/// New dials are kept only if, in fresh matches, they come nearer and are no easier to detect.
pub fn calibrate(
    game: &dyn Game,
    model: &Model,
    recordings: RecordingSet,
    options: CalibrateOptions,
    monitor: &Monitor,
) -> Result<Calibrated, Error> {
    let (factors, skipped) = (Factors::of(model)?, recordings.skipped);
    if let Some(folder) = options.output.as_deref().filter(|it| !inputs::is_model(it)) {
        return Err(Error::new(folder, "this is not a model's folder, so it cannot keep dials"));
    }
    let people = People::of(game.spec(), model, recordings, options.checks, monitor)?;
    let trials = Trials::new(game, &factors, &people, &options, monitor)?;
    let found = monitor.progress("Calibrating", PROGRESS_STEPS, |progress| {
        search::calibrate(&factors, trials, options.seed, progress)
    })??;

    let mut summary = results::summarize(&factors, &people, &found);
    let Some(after) = &found.after else {
        return Ok(Calibrated { model: model.clone(), summary: summary.skipping(skipped) });
    };
    let mut dials = factors.dials(&after.values);
    dials.calibrated_on = Vec::from_iter(people.groups().chain(dials.calibrated_on));
    dials.calibrated_on.sort();
    dials.calibrated_on.dedup();
    let model = model.tuned(dials)?;
    if let Some(file) = options.output.map(|folder| folder.join(DIALS_FILE)) {
        files::replace(&file, &model.dials().as_file())?;
        summary.text += &format!("Saved in {}, which learning again keeps.\n", file.display());
    }
    Ok(Calibrated { model, summary: summary.skipping(skipped) })
}
