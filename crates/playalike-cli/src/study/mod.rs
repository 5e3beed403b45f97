//! The demo's experiments on the kitchen's players, one for each paper.

pub mod contexts;
pub mod trees;
