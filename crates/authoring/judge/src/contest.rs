//! Two populations side by side, as every check takes them.

use playalike_scene::Random;

use crate::measures::stall_limits::StallLimits;
use crate::measures::{self, Label};
use crate::play::InputSchema;
use crate::population::{Population, Sides, Trace};
use crate::resampling::Purpose;

/// What holds for the agents and for every control alike.
pub(crate) struct Setting {
    pub schema: InputSchema,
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
        let general = measures::general(trace.judged_steps(), &self.schema, &self.stall_limits);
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
