//! Counts and sums over one kind of entity, kept until one of those changes. A crowd would
//! otherwise have each of its agents add up the whole world.

use std::sync::OnceLock;

/// Each with its key. They fill from the front, and any more are worked out each time.
#[derive(Clone, Debug, Default)]
pub struct Totals([OnceLock<(u64, f64)>; 8]);

impl Totals {
    /// So few are quicker to go through than to keep.
    pub const FEWEST_ENTITIES: usize = 6;

    pub fn get(&self, key: u64, work_out: &mut dyn FnMut() -> f64) -> f64 {
        for slot in &self.0 {
            let &(known, total) = slot.get_or_init(|| (key, work_out()));
            if known == key {
                return total;
            }
        }
        work_out()
    }

    #[inline]
    pub fn forget(&mut self) {
        if self.0[0].get().is_some() {
            *self = Self::default();
        }
    }
}
