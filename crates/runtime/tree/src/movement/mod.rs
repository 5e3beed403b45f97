//! Learned movement, as a tree meets it. The tree says where to go and what to do there, and a
//! [`Controller`] says which keys to press on the way.

mod controller;
pub(crate) mod format_1;
mod ground;

pub use controller::Controller;
pub use ground::Ground;
