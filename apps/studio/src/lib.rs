//! The studio: a local web app in which to play, learn and watch.
//!
//! ```text
//! browser <─ socket ─> visitor ──> room ──> the live game, takes, the loaded model
//!                         └──────> reel (a replay)
//! ```
//!
//! The server's one asynchronous thread only moves messages. Each visitor has a thread for its
//! requests, and each project's room one for its game.
//!
//! This crate is internal to Playalike and may change in any release.

mod blind;
mod firings;
mod gate;
mod habits;
mod live_game;
mod loaded_model;
mod messages;
mod mind;
mod project;
mod recording_list;
mod replay;
mod room;
mod server;
mod take;
mod visitor;

pub use gate::Token;
pub use server::Server;
