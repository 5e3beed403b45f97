//! Writes a `.dm2` from the messages that a client gets.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use playalike_scene::Problem;

use crate::protocol::Message;
use crate::world::CHAT_LEVEL;

/// Where a welcome says that it is a demo's.
const IS_DEMO: usize = 9;
/// Stuffed text that has the game load the map, which is all that a demo should make it run.
const LOAD_MAP: &[u8] = b"\x0bprecache\n\0";

pub struct DemoWriter {
    path: PathBuf,
    file: File,
    block: Vec<u8>,
    /// A demo must start with the welcome, and news of other players can come before it.
    has_begun: bool,
}

impl DemoWriter {
    /// It never overwrites a file.
    pub fn create(path: &Path) -> Result<Self, Problem> {
        let file = File::create_new(path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Problem::new(path, "exists, so it is left alone").hint("name another file")
            }
            _ => Problem::cannot_write(path)(error),
        })?;
        Ok(Self { path: path.into(), file, block: Vec::new(), has_begun: false })
    }

    pub(crate) fn add(&mut self, message: &Message, bytes: &[u8]) {
        let start = self.block.len();
        match message {
            Message::Welcome { .. } => {
                self.block.extend(bytes);
                (self.block[start + IS_DEMO], self.has_begun) = (1, true);
            }
            _ if !self.has_begun => {}
            Message::Stuff(text) if text.starts_with("precache") => self.block.extend(LOAD_MAP),
            Message::Stuff(_) | Message::Disconnect | Message::Reconnect => {}
            Message::Print { level: CHAT_LEVEL, .. } => {}
            _ => self.block.extend(bytes),
        }
    }

    pub(crate) fn end_packet(&mut self) -> Result<(), Problem> {
        match std::mem::take(&mut self.block) {
            block if block.is_empty() => Ok(()),
            block => self.write(&[&(block.len() as u32).to_le_bytes()[..], &block].concat()),
        }
    }

    pub(crate) fn finish(mut self) -> Result<(), Problem> {
        self.write(&(-1i32).to_le_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.file.write_all(bytes).map_err(Problem::cannot_write(&self.path))
    }
}
