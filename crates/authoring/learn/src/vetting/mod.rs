//! Signs that recordings, though valid, would teach something false.

mod obstacles;
mod repeats;
mod times;

pub use obstacles::unmapped_obstacle;
pub use repeats::{PlayDigest, repeats};
pub use times::odd_times;
