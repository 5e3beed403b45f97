//! Quake II, over its network protocol: watching a player, and playing in their place.
//!
//! This crate is internal to Playalike and may change in any release.

pub mod arena;
mod catalog;
pub mod demo;
pub mod engine;
mod game;
mod geometry;
mod habits;
mod import;
mod keys;
pub mod live;
pub mod map;
pub mod navigation;
mod obituary;
pub mod players;
pub mod protocol;
pub mod record;
pub mod senses;
mod slot;
mod tally;
mod teacher;
pub mod trial;
mod world;

pub use catalog::{Ammo, Item, Weapon};
pub use game::QuakeGame;
pub use geometry::Aim;
pub use habits::Habits;
pub use keys::Keys;
pub use obituary::Kill;
pub use slot::Slot;
pub use tally::{Statistics, Tally};
pub use teacher::Teacher;
pub use world::{Frame, World};

/// The paper's contexts.
pub const CONTEXTS: &str = include_str!("../behaviors/contexts.toml");
