//! The user's secret, without which a pseudonym cannot be matched to a guessed name.

use std::io::{self, Write};
use std::path::Path;

use playalike_scene::{Problem, text};

const DIGITS: usize = 32;

/// Reads the key, after making one if there is none.
pub fn open(file: &Path) -> Result<u128, Problem> {
    // Of two imports that start together, one makes the key and both read it.
    if let Err(error) = if file.exists() { Ok(()) } else { create(file) }
        && !file.exists()
    {
        return Err(Problem::new(file, format!("the key for pseudonyms cannot be made: {error}"))
            .hint("name another file in PLAYALIKE_KEY_FILE, or with --key"));
    }
    let text = text::read(file, 1)?;
    let digits = Some(text.trim()).filter(|digits| digits.len() == DIGITS);
    digits.and_then(|digits| u128::from_str_radix(digits, 16).ok()).ok_or_else(|| {
        Problem::new(file, format!("this is no key, which is {DIGITS} hexadecimal digits"))
            .hint("restore it from a copy, or name a file that does not exist yet with --key")
    })
}

fn create(file: &Path) -> io::Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    std::fs::create_dir_all(folder)?;
    // Only its owner can read a temporary file.
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(staged, "{:032x}", u128::from_be_bytes(bytes))?;
    staged.as_file().sync_all()?;
    staged.persist_noclobber(&file).map(drop).map_err(|error| error.error)
}
