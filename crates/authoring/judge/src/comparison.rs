//! Two populations, ready for any of the checks.

use crate::contest::{Contest, Setting};
use crate::copying::{Copying, Originals};
use crate::data_used::DataUsed;
use crate::detector::{self, Detection};
use crate::distance::{self, Statistic};
use crate::gaps::{self, Gaps, Lead};
use crate::outcomes::{Outcome, OutcomeContest};
use crate::pool::Pool;
use crate::population::{Population, Sides};
use crate::spread::{self, Spread};
use crate::stalls::{self, Stalls};

/// Each part is the same alone as in the whole judgement.
pub struct Comparison {
    pub(crate) setting: Setting,
    pub(crate) sides: Sides<Population>,
    pub(crate) training: Option<Population>,
    pub(crate) outcomes: OutcomeContest,
    pub data_used: DataUsed,
}

impl Comparison {
    /// Those that both sides recorded.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.outcomes.compare()
    }

    pub fn leads(&self) -> Vec<Lead> {
        gaps::leads(self.contest(), &self.outcomes.untested())
    }

    pub fn gaps(&self) -> Gaps {
        gaps::measure(self.contest(), &self.outcomes.untested())
    }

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
        Originals::new(self.training(), &self.sides.people, &self.setting.schema)
    }
}
