//! Recordings from the tables that a game's telemetry gives, and back, as `docs/reference/tables.md` describes.
//!
//! This crate is internal to Playalike and may change in any release.

mod angles;
mod export;
mod formats;
mod import;
mod mapping;

pub use export::{ExportFormat, export};
pub use import::{Contents, Findings, ImportJob, Sink, contents_of};
pub use mapping::{MAPPING_FILE, Mapping, UNNAMED_GAME};
pub use playalike_sheet::Input;
