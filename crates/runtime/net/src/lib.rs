//! Input-delay networks: a [`DelayLine`] of past inputs, and a feed-forward [`Network`] on it.
//!
//! The same data gives the same bits on any processor and any number of threads, because every
//! sum is taken in a fixed order, and vectors only ever hold independent sums.
//!
//! This crate is internal to Playalike and may change in any release.

mod delay_line;
mod functions;
mod head;
mod kernels;
mod matrix;
mod network;
mod scaling;
pub mod tensors;
#[cfg(feature = "train")]
pub mod train;

pub use delay_line::DelayLine;
pub use functions::{exp as exp_of_negative, ln as ln_from_one};
pub use head::{Head, Reading, Shape, sharpen};
pub use kernels::Kernels;
pub use matrix::Matrix;
pub use network::{Activations, Network};
pub use scaling::Scaling;
