use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hmac::{Hmac, KeyInit, Mac};
use playalike_scene::Problem;
use sha2::Sha256;
use unicode_normalization::UnicodeNormalization;

use crate::key;

/// Among a million players, two share so many digits with a chance of one in 500.
const DIGITS: usize = 12;

/// Gives each name a stand-in: its HMAC-SHA-256 under the user's key.
pub struct Pseudonyms {
    file: PathBuf,
    /// Opened when it is first needed, so that logs without names need no file.
    key: OnceLock<Result<u128, Problem>>,
}

impl Pseudonyms {
    /// The file is made if it is needed and missing.
    pub fn keyed_by(file: PathBuf) -> Self {
        Self { file, key: OnceLock::new() }
    }

    pub fn with_key(key: u128) -> Self {
        Self { file: PathBuf::new(), key: OnceLock::from(Ok(key)) }
    }

    /// The key's file, if any pseudonym has been given.
    pub fn used_key(&self) -> Option<&Path> {
        self.key.get().map(|_| &*self.file)
    }

    /// Case, padding and the way that accents are encoded make no difference.
    pub fn number(&self, text: &str) -> Result<u64, Problem> {
        let key = self.key.get_or_init(|| key::open(&self.file)).clone()?;
        let mac = Hmac::<Sha256>::new_from_slice(&key.to_be_bytes())
            .map_err(|error| Problem::new(&self.file, error))?;
        let bare = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
        let digest =
            mac.chain_update(String::from_iter(bare.to_lowercase().nfc())).finalize().into_bytes();
        Ok(digest.iter().take(DIGITS / 2).fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Such as `player-3f9a1c2e7b40`, for the noun `player`. A pseudonym stays as it is.
    pub fn of(&self, noun: &str, text: &str) -> Result<String, Problem> {
        if is_pseudonym(text) {
            return Ok(text.into());
        }
        Ok(format!("{noun}-{:0DIGITS$x}", self.number(text)?))
    }
}

pub(crate) fn is_pseudonym(text: &str) -> bool {
    text.split_once('-').is_some_and(|(noun, digits)| {
        ["player", "group", "match", "text"].contains(&noun)
            && digits.len() == DIGITS
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}
