//! The demos' experiments.

pub mod contexts;
pub mod journeys;
pub mod planted;
pub mod population;
pub mod trees;
