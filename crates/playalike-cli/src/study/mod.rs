//! The demo's experiments on the kitchen's players, one for each paper.

pub mod contexts;
pub mod journeys;
pub mod planted;
pub mod trees;
