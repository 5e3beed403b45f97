//! Puts a new model in the place of an old one, all at once or not at all.

use std::fs;
use std::io;
use std::path::Path;

use playalike_learn::{Learned, Replayed};
use playalike_scene::{Problem, text};
use playalike_tree::{MODEL_FILE, Numbers, TREE_FILE};

use crate::console::Console;
use crate::files::{cannot_write, is_empty_or_absent, staging_beside, write_synced};
use crate::samples_file;

pub const REPORT_FILE: &str = "report.html";
const SAMPLES_FILE: &str = "samples.jsonl.gz";

/// Refuses a place that holds anything but an earlier model.
pub fn check_place(folder: &Path) -> Result<(), Problem> {
    let is_model = fs::read(folder.join(MODEL_FILE))
        .is_ok_and(|json| String::from_utf8_lossy(&json).contains("\"playalike_model\""));
    if is_model || is_empty_or_absent(folder) {
        return Ok(());
    }
    Err(Problem::new(folder, "exists and is not a model, so it is left alone")
        .hint("name a new or empty folder"))
}

/// The old model's tree, if a designer has edited it and the new one was not learned from that.
fn edited_tree(folder: &Path, learned_from: &Path) -> Option<Vec<u8>> {
    let (file, numbers) = (folder.join(TREE_FILE), folder.join(MODEL_FILE));
    let text = fs::read(&file).ok()?;
    let is_as_written = text::open(&numbers)
        .and_then(|bytes| Numbers::read(&numbers, bytes))
        .is_ok_and(|numbers| numbers.tree_crc32 == crc32fast::hash(&text));
    (!is_as_written && file.canonicalize().ok() != learned_from.canonicalize().ok()).then_some(text)
}

pub fn write(
    folder: &Path,
    replayed: &Replayed<'_>,
    learned: &Learned,
    report: &str,
    console: &Console,
) -> Result<(), Problem> {
    check_place(folder)?;
    let edited = edited_tree(folder, &replayed.tree.document.file);
    let copy = (1..)
        .map(|number| format!("tree-edited-{number}.xml"))
        .find(|name| !folder.join(name).exists())
        .unwrap_or_default();
    let write = || {
        let numbers = serde_json::to_string_pretty(&learned.numbers)? + "\n";
        let samples = samples_file::encode(replayed)?;
        let mut files = vec![
            (TREE_FILE, learned.tree_xml.as_bytes()),
            (MODEL_FILE, numbers.as_bytes()),
            (SAMPLES_FILE, &samples),
            (REPORT_FILE, report.as_bytes()),
        ];
        files.extend(edited.as_deref().map(|text| (&*copy, text)));
        replace(&if folder.exists() { folder.canonicalize()? } else { folder.into() }, &files)
    };
    write().map_err(cannot_write(folder))?;
    console.warn(edited.map(|_| {
        Problem::new(&folder.join(copy), "the old model's tree had been edited, and is kept here")
    }));
    Ok(())
}

fn replace(folder: &Path, files: &[(&str, &[u8])]) -> io::Result<()> {
    let mut staging = staging_beside(folder)?;
    let staged = staging.path().join("model");
    fs::create_dir(&staged)?;
    files.iter().try_for_each(|(name, contents)| write_synced(&staged.join(name), contents))?;
    if !folder.exists() {
        return fs::rename(staged, folder);
    }
    // From here until the user's own files are back in place, the staging folder must outlive a failure.
    staging.disable_cleanup(true);
    exchange(&staged, folder)?;
    for entry in fs::read_dir(&staged)? {
        let name = entry?.file_name();
        if files.iter().all(|(ours, _)| name != *ours) {
            fs::rename(staged.join(&name), folder.join(name))?;
        }
    }
    staging.disable_cleanup(false);
    Ok(())
}

/// Swaps two folders: in one step where the system can, and else by renames that a failure undoes.
fn exchange(staged: &Path, folder: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, staged, CWD, folder, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let old = staged.with_file_name("old");
    fs::rename(folder, &old)?;
    if let Err(error) = fs::rename(staged, folder) {
        fs::rename(old, folder)?;
        return Err(error);
    }
    fs::rename(old, staged)
}
