//! Whether a population of agents can be told from people, in recordings of any game.
//!
//! [`Case::compare`] reads the recordings once. The [`Comparison`] then gives the whole
//! [`Judgement`], or any one of its parts. `docs/explanation/judge.md` describes the method.
//!
//! This crate is internal to Playalike and may change in any release.

mod case;
mod comparison;
mod contest;
mod controls;
mod copying;
mod coverage;
mod detector;
mod distance;
mod entries;
mod judgement;
mod measures;
mod play;
mod pool;
mod population;
mod resampling;
mod spread;
mod stalls;

pub use case::Case;
pub use comparison::Comparison;
pub use controls::Control;
pub use copying::{Copying, Stretch};
pub use coverage::{Coverage, Headcount, Overlap};
pub use detector::{Clue, Detection};
pub use distance::Statistic;
pub use entries::{OwnStatistic, OwnStatistics};
pub use judgement::{Check, ControlResult, Judgement, Verdict};
pub use measures::Unit;
pub use population::Sides;
pub use resampling::Estimate;
pub use spread::Spread;
pub use stalls::Stalls;
