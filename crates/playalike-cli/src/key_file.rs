//! Where the key for pseudonyms is kept: with the user, and never beside recordings or a model.

use std::path::PathBuf;

use playalike_privacy::Pseudonyms;

const VARIABLE: &str = "PLAYALIKE_KEY_FILE";

#[derive(clap::Args, Default)]
pub struct KeyFile {
    /// The secret from which pseudonyms are made, which is created if it is missing [default: $PLAYALIKE_KEY_FILE, or else
    /// playalike/pseudonyms.key in your folder of settings]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl KeyFile {
    pub fn pseudonyms(&self) -> Pseudonyms {
        let named =
            || std::env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from);
        let usual =
            || dirs::config_dir().unwrap_or_default().join("playalike").join("pseudonyms.key");
        Pseudonyms::keyed_by(self.key.clone().or_else(named).unwrap_or_else(usual))
    }
}
