//! The numbers that describe a stretch of play. They are fixed in advance, for every game.

mod general;
mod patterns;

use serde::Serialize;

use crate::play::{Alphabet, Beat};
use crate::resampling::ratio;
use crate::stalls::StallLimits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// From 0 to 1.
    Share,
    Seconds,
    PerMinute,
    Degrees,
    /// None, or one of the game's own.
    Number,
}

impl Unit {
    /// Less than this is a trifle, however surely it is measured.
    pub(crate) fn least_difference(self) -> f64 {
        match self {
            Self::Share | Self::Number => 0.01,
            Self::Seconds => 0.02,
            Self::PerMinute => 0.2,
            Self::Degrees => 0.5,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub name: String,
    pub unit: Unit,
}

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

/// Takes each measure with its name, so that the two cannot fall out of step.
struct Sheet<'a> {
    beats: &'a [Beat],
    alphabet: &'a Alphabet,
    values: Vec<Option<f64>>,
    /// Names are only written out when they are wanted.
    labels: Option<&'a mut Vec<Label>>,
}

impl<'a> Sheet<'a> {
    fn new(beats: &'a [Beat], alphabet: &'a Alphabet, labels: Option<&'a mut Vec<Label>>) -> Self {
        Self { beats, alphabet, values: Vec::new(), labels }
    }

    fn put(&mut self, name: impl Name, unit: Unit, value: Option<f64>) {
        self.values.push(value.filter(|value| value.is_finite()));
        if let Some(labels) = &mut self.labels {
            labels.push(Label { name: name.write(), unit });
        }
    }

    fn share(&mut self, name: impl Name, part: usize, whole: usize) {
        self.put(name, Unit::Share, ratio(part as f64, whole as f64));
    }

    fn rate(&mut self, name: impl Name, times: usize) {
        let minutes = self.alphabet.seconds(self.beats.len()).0 / 60.0;
        self.put(name, Unit::PerMinute, ratio(times as f64, minutes));
    }

    fn time(&mut self, name: impl Name, beats: Option<f64>) {
        self.put(name, Unit::Seconds, beats.map(|beats| beats * self.alphabet.beat.0));
    }

    /// The lengths of the unbroken stretches of such beats.
    fn runs(&self, is_wanted: impl Fn(&Beat) -> bool) -> Vec<f64> {
        let runs = self.beats.split(|beat| !is_wanted(beat)).filter(|run| !run.is_empty());
        runs.map(|run| run.len() as f64).collect()
    }
}

/// A name, or a way to write it.
trait Name {
    fn write(self) -> String;
}

impl Name for &str {
    fn write(self) -> String {
        self.into()
    }
}

impl<F: FnOnce() -> String> Name for F {
    fn write(self) -> String {
        self()
    }
}
