//! The papers' experiments, and the demos that run them.
//!
//! This crate is internal to Playalike and may change in any release.

mod contexts;
mod demo;
mod flowers;
mod journey_maps;
mod journeys;
mod matches;
mod planted;
mod population;
mod statistics;
mod trees;

pub use demo::{DEMOS, Demo};
