//! Quake II: what a server tells its clients, the demos that keep it, and the maps.
//!
//! This crate is internal to Playalike and may change in any release.

pub mod demo;
pub mod map;
mod obituary;
pub mod protocol;
mod world;

pub use obituary::Kill;
pub use world::{Frame, Slot, World};
