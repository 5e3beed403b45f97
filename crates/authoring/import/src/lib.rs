//! Recordings from the tables that a game's telemetry gives, and back, as `docs/reference/tables.md` describes.
//!
//! This crate is internal to Playalike and may change in any release.

mod angles;
mod export;
mod import;
mod mapping;

pub use export::export;
pub use import::{Findings, Imported, MAX_MEGABYTES, import};
pub use mapping::{MAPPING_FILE, Mapping, UNNAMED_GAME};
