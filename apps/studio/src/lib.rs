//! The studio: a local web app in which to play, learn and watch.
//!
//! ```text
//! browser <─ socket ─> connection ──> session ──> the live game, its recordings, the loaded model
//!                         └──────> replay
//! ```
//!
//! The server's one asynchronous thread only moves messages. Each connection has a thread for its
//! requests, and each project's session one for its game.
//!
//! This crate is internal to Playalike and may change in any release.

mod access;
mod blind;
mod connection;
mod firings;
mod games;
mod habits;
mod inspector;
mod learning;
mod live_game;
mod live_recording;
mod loaded_model;
mod lock;
mod messages;
mod project;
mod proposals;
mod recording_length;
mod recording_list;
mod replay;
mod server;
mod session;

pub use access::Token;
pub use games::Games;
pub use server::Server;
