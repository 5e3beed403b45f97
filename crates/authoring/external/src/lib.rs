//! A game that runs as another process. A `game.toml` names its command, which speaks JSON lines on
//! its standard input and output, as `docs/reference/game-toml.md` describes.
//!
//! ```text
//! Runner ──> ExternalMatch ──> Connection ── reset, step ──> the game's process
//! ```
//!
//! A [`HostedGame`] speaks it from within this process, and a [`Policy`] plays in a game's own loop.
//! [`serve`] is the other end: it speaks that protocol for any [`Game`](playalike_game::Game).
//!
//! This crate is internal to Playalike and may change in any release.

mod connection;
mod external_match;
mod game;
mod game_file;
mod hosted;
mod input_message;
mod keys;
mod last_output;
mod match_copy;
mod messages;
mod policy;
mod pool;
mod process_group;
mod serve;

pub use game::ExternalGame;
pub use game_file::GAME_FILE;
pub use hosted::{Description, HostedGame, Instance};
pub use input_message::InputMessage;
pub use messages::{Request, ResetReply, StepReply};
pub use policy::Policy;
pub use serve::serve;
