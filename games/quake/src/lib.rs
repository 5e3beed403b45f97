//! Quake II: what a server tells its clients, and the demos that keep it.
//!
//! This crate is internal to Playalike and may change in any release.

pub mod demo;
mod obituary;
pub mod protocol;
mod world;

pub use obituary::Kill;
pub use world::{Frame, Slot, World};
