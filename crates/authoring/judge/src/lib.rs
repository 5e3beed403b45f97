//! Whether a population of agents can be told from people, in recordings of any game.
//!
//! [`JudgeInput::compare`] reads the recordings once. The [`Comparison`] then gives the whole
//! [`Judgement`], or any one of its parts. `docs/explanation/judge.md` describes the method.
//!
//! This crate is internal to Playalike and may change in any release.

mod comparison;
mod contest;
mod controls;
mod copying;
mod data_used;
mod detector;
mod distance;
mod entries;
mod gaps;
mod input;
mod judgement;
mod measures;
mod outcomes;
mod play;
mod pool;
mod population;
mod resampling;
mod spread;
mod stalls;

pub use comparison::Comparison;
pub use controls::Control;
pub use copying::{Copying, Stretch};
pub use data_used::{DataUsed, Headcount, Overlap};
pub use detector::{Detection, FeatureImportance};
pub use distance::Statistic;
pub use entries::{OwnStatistic, OwnStatistics};
pub use gaps::{Gaps, Lead, LeadKind};
pub use input::JudgeInput;
pub use judgement::{Check, ControlResult, Judgement, Verdict};
pub use measures::Unit;
pub use outcomes::{Figures, MapOutcome, Outcome};
pub use population::Sides;
pub use resampling::Estimate;
pub use spread::Spread;
pub use stalls::Stalls;
