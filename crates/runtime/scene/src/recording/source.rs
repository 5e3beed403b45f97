use super::Recording;
use crate::Problem;

pub type BatchVisitor<'a> = dyn FnMut(&[Recording]) -> Result<(), Problem> + 'a;

/// Recordings that need not all be in memory at once.
pub trait RecordingSource: Sync {
    /// Hands over all of them, some at a time, in the same order on every call.
    fn in_batches(&self, visit: &mut BatchVisitor<'_>) -> Result<(), Problem>;
}

impl<T: AsRef<[Recording]> + Sync> RecordingSource for T {
    fn in_batches(&self, visit: &mut BatchVisitor<'_>) -> Result<(), Problem> {
        visit(self.as_ref())
    }
}
