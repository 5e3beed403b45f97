//! A temporary file of words. It has no name, so no personal text outlasts the process.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use playalike_scene::Problem;
use tempfile::SpooledTempFile;

/// Up to so many bytes stay in memory.
const MOST_HELD: usize = 32 << 20;

/// Its users go on after a fault, with no words, and [`Self::check`] then names it.
pub struct Spill {
    folder: PathBuf,
    file: Mutex<SpooledTempFile>,
    fault: OnceLock<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Extent {
    offset: u64,
    words: usize,
}

impl Extent {
    pub fn part(self, first: usize, words: usize) -> Self {
        Self { offset: self.offset + 4 * first as u64, words }
    }
}

impl Spill {
    pub fn new(folder: &Path) -> Self {
        let file = Mutex::new(tempfile::spooled_tempfile_in(MOST_HELD, folder));
        Self { folder: folder.into(), file, fault: OnceLock::new() }
    }

    fn with<T: Default>(&self, work: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> T {
        let result = work(&mut self.file.lock().unwrap_or_else(PoisonError::into_inner));
        result.inspect_err(|error| _ = self.fault.set(error.to_string())).unwrap_or_default()
    }

    pub fn write(&self, words: &[u32]) -> Extent {
        self.with(|file| {
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(bytemuck::cast_slice(words))?;
            Ok(Extent { offset, words: words.len() })
        })
    }

    pub fn read(&self, Extent { offset, words }: Extent) -> Vec<u32> {
        let mut words = vec![0; words];
        self.with(|file| {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut words))?;
            Ok(words)
        })
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.fault.get().map_or(Ok(()), |error| {
            let problem = Problem::new(
                &self.folder,
                format!("a temporary file cannot be written here: {error}"),
            );
            Err(problem.hint("an import needs about twice its logs' size in free space"))
        })
    }
}
