//! The numbers that describe a stretch of play. They are fixed in advance, for every game.

mod general;
mod measurements;
mod patterns;
pub mod stall_limits;

pub use measurements::{Label, Unit};

use crate::play::{InputSchema, TimeStep};
use measurements::Measurements;
use stall_limits::StallLimits;

/// The statistics of a player.
pub fn general(steps: &[TimeStep], schema: &InputSchema, limits: &StallLimits) -> Vec<Option<f64>> {
    let mut measures = Measurements::new(steps, schema, None);
    general::fill(&mut measures, limits);
    measures.values
}

pub fn general_labels(schema: &InputSchema) -> Vec<Label> {
    let mut labels = Vec::new();
    general::fill(&mut Measurements::new(&[], schema, Some(&mut labels)), &StallLimits::default());
    labels
}

/// What the detector sees of a window: the same, and finer patterns.
pub fn detailed(
    steps: &[TimeStep],
    schema: &InputSchema,
    limits: &StallLimits,
) -> Vec<Option<f64>> {
    let mut measures = Measurements::new(steps, schema, None);
    general::fill(&mut measures, limits);
    patterns::fill(&mut measures);
    measures.values
}

pub fn detailed_labels(schema: &InputSchema) -> Vec<Label> {
    let mut labels = general_labels(schema);
    patterns::fill(&mut Measurements::new(&[], schema, Some(&mut labels)));
    labels
}
