//! Turns bytes into text: UTF-8, or UTF-16 with a byte-order mark.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

pub use crate::problem::line_at;

use crate::Problem;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
pub const NOT_TEXT: &str = "this is not UTF-8 text";
pub const NOT_TEXT_HINT: &str = "save the file as UTF-8";

/// UTF-8, unless the bytes are no text at all.
pub fn decoded(bytes: impl Read) -> impl Read {
    #[cfg(feature = "utf16")]
    let bytes = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    bytes
}

pub fn open(file: &Path) -> Result<File, Problem> {
    File::open(file).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Problem::new(file, "there is no such file or folder"),
        _ => Problem::new(file, format!("cannot be opened: {error}")),
    })
}

/// The whole text of a file of at most `max_megabytes`.
pub fn read(file: &Path, max_megabytes: u64) -> Result<String, Problem> {
    read_from(file, open(file)?, max_megabytes)
}

/// Like [`read`], for bytes that errors should call `file`.
pub fn read_from(file: &Path, bytes: impl Read, max_megabytes: u64) -> Result<String, Problem> {
    let mut text = bytes_from(file, decoded(bytes), max_megabytes)?;
    if text.starts_with(BYTE_ORDER_MARK) {
        text.drain(..BYTE_ORDER_MARK.len());
    }
    String::from_utf8(text).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        Problem::at(file, line, NOT_TEXT).hint(NOT_TEXT_HINT)
    })
}

/// All the bytes, if they are at most `max_megabytes`.
pub fn bytes_from(file: &Path, source: impl Read, max_megabytes: u64) -> Result<Vec<u8>, Problem> {
    let (limit, mut bytes) = (max_megabytes << 20, Vec::new());
    match source.take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(Problem::new(file, format!("is over the limit of {max_megabytes} MB"))),
        Err(error) => Err(Problem::new(file, format!("cannot be read: {error}"))),
    }
}
