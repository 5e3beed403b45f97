//! Counts the steps that traces take. In a map of solids that overlap, one trace takes a million.

use std::cell::Cell;

thread_local!(static STEPS: Cell<u64> = const { Cell::new(0) });

/// For one task, on the thread that starts it.
pub(crate) struct WorkBudget {
    end: u64,
}

impl WorkBudget {
    /// A step tries one box, or one side of a brush.
    pub fn allowing(steps: u64) -> Self {
        Self { end: STEPS.get() + steps }
    }

    pub fn has_run_out(&self) -> bool {
        STEPS.get() > self.end
    }

    pub(super) fn count(steps: usize) {
        STEPS.set(STEPS.get() + steps as u64);
    }
}
