//! Two populations, ready for any of the checks.

use playalike_scene::{Random, Seconds, Symbol};
use serde::Serialize;

use crate::case::Overlap;
use crate::copying::{Copying, Originals};
use crate::detector::{self, Detection};
use crate::distance::{self, Statistic};
use crate::measures::{self, Label};
use crate::play::Alphabet;
use crate::pool::Pool;
use crate::population::{Population, Sides, Trace};
use crate::resampling::Purpose;
use crate::spread::{self, Spread};
use crate::stalls::{self, StallLimits, Stalls};

/// How much of one side was judged. A trace is one player in one match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headcount {
    pub groups: usize,
    pub players: usize,
    pub traces: usize,
    pub synthetic_traces: usize,
    pub seconds: Seconds,
}

/// What was compared, and what could not be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coverage {
    pub people: Headcount,
    pub agents: Headcount,
    pub maps: Vec<Symbol>,
    /// Those that only one side played.
    pub maps_left_out: Vec<Symbol>,
    /// Those that only one side's recordings hold.
    #[serde(skip)]
    pub controls_left_out: Vec<Symbol>,
    /// Those left out for being shorter than the detector's window.
    #[serde(skip)]
    pub short_traces: usize,
    #[serde(skip)]
    pub overlap: Overlap,
}

/// What holds for the agents and for every control alike.
pub(crate) struct Setting {
    pub alphabet: Alphabet,
    /// Of the game's own statistics, and then the general ones.
    pub labels: Vec<Label>,
    pub map_weights: Vec<f64>,
    pub stall_limits: StallLimits,
    pub seed: u64,
}

impl Setting {
    pub fn random(&self, purpose: Purpose) -> Random {
        Random(self.seed).fork(purpose as u64)
    }

    /// Adds the general statistics to those of the game, of which a control has none.
    pub fn measure(&self, trace: &mut Trace) {
        let general = measures::general(trace.judged_beats(), &self.alphabet, &self.stall_limits);
        trace.values.resize(self.labels.len() - general.len(), None);
        trace.values.extend(general);
    }
}

/// The people against the agents, or against a control in their place.
#[derive(Clone, Copy)]
pub(crate) struct Contest<'a> {
    pub setting: &'a Setting,
    pub sides: Sides<&'a Population>,
}

impl Contest<'_> {
    pub fn maps(&self) -> std::ops::Range<usize> {
        0..self.setting.map_weights.len()
    }

    pub fn group_counts(&self) -> [usize; 2] {
        self.sides.map(|side| side.groups.len()).both()
    }
}

/// Each part is the same alone as in the whole judgement.
pub struct Comparison {
    pub(crate) setting: Setting,
    pub(crate) sides: Sides<Population>,
    pub(crate) training: Option<Population>,
    pub coverage: Coverage,
}

impl Comparison {
    /// The biggest giveaways first.
    pub fn statistics(&self) -> Vec<Statistic> {
        distance::statistics(self.contest(), &Pool::of(self.contest()))
    }

    /// None if a side has one group alone, and so nobody to test the detector on.
    pub fn detector(&self) -> Option<Detection> {
        detector::detect(self.contest())
    }

    /// None unless some map has two groups of each side, and the people there differ.
    pub fn spread(&self) -> Option<Spread> {
        spread::compare(self.contest(), &Pool::of(self.contest()))
    }

    /// For a lower limit, and for a higher.
    pub fn stalls(&self) -> Vec<Stalls> {
        stalls::compare(self.contest())
    }

    pub fn copying(&self) -> Copying {
        self.originals().search(&self.sides.agents)
    }

    pub(crate) fn contest(&self) -> Contest<'_> {
        Contest { setting: &self.setting, sides: self.sides.as_ref() }
    }

    pub(crate) fn training(&self) -> &Population {
        self.training.as_ref().unwrap_or(&self.sides.people)
    }

    pub(crate) fn originals(&self) -> Originals<'_> {
        Originals::new(self.training(), &self.sides.people, &self.setting.alphabet)
    }
}
