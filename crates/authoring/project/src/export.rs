//! Writing recordings as tables.

use std::path::Path;

use playalike_agent::Error;
pub use playalike_import::ExportFormat;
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
