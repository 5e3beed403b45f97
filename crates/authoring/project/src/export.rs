//! Writing recordings as tables.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playalike_agent::Error;
pub use playalike_import::ExportFormat;
use playalike_output::files::NamedFile;
use playalike_output::table::counted;
use playalike_output::{Additions, Monitor, Summary};
use serde_json::json;

use crate::recording_set::RecordingSet;

pub fn export(
    recordings: &RecordingSet,
    format: ExportFormat,
    folder: &Path,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let (mut additions, mut names, count) =
        (Additions::new(folder)?, Vec::new(), recordings.infos.len());
    let mut create = |name: &str| {
        names.push(name.to_owned());
        additions.create(name).map(|file| Box::new(file) as _)
    };
    playalike_import::export((recordings, count), format, &mut create, monitor)?;
    additions.commit()?;
    let text = format!(
        "Wrote {} to {}: {}\n",
        counted(count, "recording"),
        folder.display(),
        names.join(", ")
    );
    let paths = Vec::from_iter(names.iter().map(|name| folder.join(name).display().to_string()));
    Ok(Summary { text, json: json!({ "recordings": count, "files": paths }) }
        .skipping(recordings.skipped))
}

/// The same tables and their mapping in memory, each with the name that its file would have.
pub fn export_bytes(
    recordings: &RecordingSet,
    format: ExportFormat,
    monitor: &Monitor,
) -> Result<Vec<NamedFile>, Error> {
    let mut files = Vec::new();
    let mut create = |name: &str| {
        let buffer = SharedBuffer::default();
        files.push((name.to_owned(), buffer.clone()));
        Ok(Box::new(buffer) as _)
    };
    playalike_import::export((recordings, recordings.infos.len()), format, &mut create, monitor)?;
    Ok(files
        .into_iter()
        .map(|(name, buffer)| (name, std::mem::take(&mut *buffer.bytes())))
        .collect())
}

#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl SharedBuffer {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
