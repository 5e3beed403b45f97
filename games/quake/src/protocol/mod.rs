//! Protocol 34, as the original game and Yamagi Quake II speak it. All numbers are little-endian.

mod channel;
mod client_view;
mod command;
mod connection;
mod entity;
mod message;
mod player;
mod wire;

pub use channel::{Channel, Header, connectionless, connectionless_text};
pub use client_view::ClientView;
pub use command::{Command, Move};
pub use connection::{Connection, Password, Refusal};
pub use entity::{Entities, EntityState};
pub use message::Message;
pub use player::{MoveKind, PlayerState};
pub use wire::{Fault, Wire};

pub const VERSION: i32 = 34;
/// The server's frames in a second.
pub const FRAME_RATE: f64 = 10.0;
pub const FRAME_SECONDS: f32 = 0.1;
/// More than any packet that this protocol allows.
pub const PACKET_ROOM: usize = 4096;
