//! Protocol 34, as the original game and Yamagi Quake II speak it. All numbers are little-endian.

mod client_view;
mod entity;
mod message;
mod player;
mod wire;

pub use client_view::ClientView;
pub use entity::{Entities, EntityState};
pub use message::Message;
pub use player::{MoveKind, PlayerState};
pub use wire::{Fault, Wire};

pub const VERSION: i32 = 34;
/// The server's frames in a second.
pub const FRAME_RATE: f64 = 10.0;
