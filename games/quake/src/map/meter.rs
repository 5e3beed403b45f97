//! Counts the steps that traces take. In a map of solids that overlap, one trace takes a million.

use std::cell::Cell;

thread_local!(static STEPS: Cell<u64> = const { Cell::new(0) });

/// For one task, on the thread that starts it.
pub(crate) struct Meter {
    start: u64,
}

impl Meter {
    /// A step tries one box, or one side of a brush.
    pub const MOST_STEPS: u64 = 1_000_000_000;

    pub fn start() -> Self {
        Self { start: STEPS.get() }
    }

    pub fn has_run_out(&self) -> bool {
        STEPS.get() - self.start > Self::MOST_STEPS
    }

    pub(super) fn count(steps: usize) {
        STEPS.set(STEPS.get() + steps as u64);
    }
}
