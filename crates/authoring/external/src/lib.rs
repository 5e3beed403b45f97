//! A game that runs as another process. A `game.toml` names its command, which speaks JSON lines on
//! its standard input and output, as `docs/reference/game-toml.md` describes.
//!
//! ```text
//! Runner ──> ExternalMatch ──> Connection ── reset, step ──> the game's process
//! ```
//!
//! [`serve`] is the other end: it speaks that protocol for any [`Game`](playalike_game::Game).
//!
//! This crate is internal to Playalike and may change in any release.

mod connection;
mod external_match;
mod game;
mod game_file;
mod input_message;
mod last_output;
mod messages;
mod pool;
mod process_group;
mod serve;

pub use game::ExternalGame;
pub use game_file::GAME_FILE;
pub use input_message::InputMessage;
pub use messages::{Request, ResetReply, StepReply};
pub use serve::serve;
