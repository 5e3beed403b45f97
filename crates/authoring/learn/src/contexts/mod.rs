//! CONGO's observation and training modules.
//!
//! 1. [`Observation::all`] follows each player through the contexts, one decision at a time.
//! 2. [`learn`] cuts each network's patterns from that, trains it, and judges it by a constant.
//! 3. [`score`] tests a model on other players.

mod evaluate;
mod examples;
mod fit;
mod follow;
mod goals;
mod held_controls;
mod mirror;
mod moves;
mod observation;
mod observe;
mod personas;
mod requirements;
mod totals;
mod tracking;

pub(crate) use evaluate::score_as;
pub use evaluate::{Evaluation, OutputError, key_score, score};
pub(crate) use fit::learn_into;
pub use fit::{FEWEST_PATTERNS, Fitted, Learned, Options, learn};
pub(crate) use goals::{TreeFindings, track};
pub use observation::Observation;
pub use requirements::missing_inputs;
pub use tracking::{
    FEWEST_TRACKED_SECONDS, FittedTracker, TrackerEvaluation, TrackingFigures, Untracked,
    score_trackers,
};
