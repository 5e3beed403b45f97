//! The end of what a game has printed, for an error to show.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const BYTES_KEPT: usize = 16 << 10;
const LINES_SHOWN: usize = 12;
const LONGEST_LINE: usize = 300;

/// Its clones share what was written to any of them.
#[derive(Clone, Default)]
pub struct LastOutput(Arc<Mutex<VecDeque<u8>>>);

impl LastOutput {
    fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, more: &[u8]) {
        let mut bytes = self.bytes();
        bytes.extend(&more[more.len().saturating_sub(BYTES_KEPT)..]);
        let excess = bytes.len().saturating_sub(BYTES_KEPT);
        bytes.drain(..excess);
    }

    pub fn lines(&self) -> Vec<String> {
        let text = String::from_utf8_lossy(self.bytes().make_contiguous()).into_owned();
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
        let last = &lines[lines.len().saturating_sub(LINES_SHOWN)..];
        last.iter().map(|line| excerpt(line.as_bytes())).collect()
    }
}

impl Write for LastOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The start of a line that may be long, or no text at all.
pub fn excerpt(line: &[u8]) -> String {
    let line = line.trim_ascii_end();
    let start = String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE)]).replace('\t', "  ");
    if line.len() > LONGEST_LINE { start + "…" } else { start }
}
