//! Rows between their reading and their match's turn. They are packed, and go to the disk if they are many.

mod doings;
mod matches;
mod sample;
mod spill;
mod staged;
mod track;

pub use matches::{Labels, Matches, ROUND_MARK, Rows, Store};
pub use sample::{Origin, Sample};
pub use spill::Spill;
pub use staged::Staged;
pub use track::Track;
