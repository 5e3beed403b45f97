//! The numbers that describe a stretch of play. They are fixed in advance, for every game.

mod general;
mod patterns;
mod sheet;
pub mod stall_limits;

pub use sheet::{Label, Unit};

use crate::play::{Alphabet, Beat};
use sheet::Sheet;
use stall_limits::StallLimits;

/// The statistics of a player.
pub fn general(beats: &[Beat], alphabet: &Alphabet, limits: &StallLimits) -> Vec<Option<f64>> {
    let mut sheet = Sheet::new(beats, alphabet, None);
    general::fill(&mut sheet, limits);
    sheet.values
}

pub fn general_labels(alphabet: &Alphabet) -> Vec<Label> {
    let mut labels = Vec::new();
    general::fill(&mut Sheet::new(&[], alphabet, Some(&mut labels)), &StallLimits::default());
    labels
}

/// What the detector sees of a window: the same, and finer patterns.
pub fn detailed(beats: &[Beat], alphabet: &Alphabet, limits: &StallLimits) -> Vec<Option<f64>> {
    let mut sheet = Sheet::new(beats, alphabet, None);
    general::fill(&mut sheet, limits);
    patterns::fill(&mut sheet);
    sheet.values
}

pub fn detailed_labels(alphabet: &Alphabet) -> Vec<Label> {
    let mut labels = general_labels(alphabet);
    patterns::fill(&mut Sheet::new(&[], alphabet, Some(&mut labels)));
    labels
}
