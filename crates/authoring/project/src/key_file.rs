//! Where the key for pseudonyms is kept: with the user, and never beside recordings or a model.

use std::path::PathBuf;

use playalike_privacy::Pseudonyms;

const VARIABLE: &str = "PLAYALIKE_KEY_FILE";

/// By this key, or else the usual one.
pub fn pseudonyms(key: Option<PathBuf>) -> Pseudonyms {
    let named = || std::env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from);
    let usual = || dirs::config_dir().unwrap_or_default().join("playalike").join("pseudonyms.key");
    Pseudonyms::keyed_by(key.or_else(named).unwrap_or_else(usual))
}
