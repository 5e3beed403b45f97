//! Keeps what identifies a person out of recordings and models, as `docs/reference/privacy.md` describes.
//!
//! This crate is internal to Playalike and may change in any release.

mod headings;
mod key;
mod labels;
mod personal_text;
mod pseudonyms;
mod text_usage;

pub use headings::is_of_game;
pub use labels::{has_address, is_anonymous, words};
pub use personal_text::{PersonalText, Removed};
pub use pseudonyms::Pseudonyms;
pub use text_usage::TextUsage;
