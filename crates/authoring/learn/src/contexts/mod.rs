//! CONGO's observation and training modules.
//!
//! 1. [`Observation::all`] follows each player through the contexts, one decision at a time.
//! 2. [`learn`] cuts each network's patterns from that, trains it, and judges it by a constant.
//! 3. [`score`] tests a model on other players.

mod evaluate;
mod examples;
mod fit;
mod follow;
mod held_controls;
mod mirror;
mod observation;
mod observe;
mod requirements;
mod totals;

pub use evaluate::{Evaluation, OutputError, key_score, score};
pub use fit::{FEWEST_PATTERNS, Fitted, Learned, Options, learn};
pub use observation::Observation;
pub use requirements::missing_inputs;
