//! Writing files so that none is ever seen half written.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use playalike_scene::Problem;
use playalike_scene::recording::Recording;
use rayon::prelude::*;
use tempfile::TempDir;

const STAGING: &str = ".playalike-";

/// A file to write: its path, and its contents.
pub type Planned = (PathBuf, Vec<u8>);

/// A name within a folder, and contents.
pub type NamedFile = (String, Vec<u8>);

/// A hidden folder on the same disk as `path`, from which a rename is atomic.
pub fn staging_beside(path: &Path) -> io::Result<TempDir> {
    let parent =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(parent)?;
    tempfile::Builder::new().prefix(STAGING).tempdir_in(parent)
}

pub fn write_synced(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

/// Whether Windows refused because some program has the file open, as a virus scanner or an editor may for a moment.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Tries for two seconds while the file is in use.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    for wait in (0..8).map(|times| Duration::from_millis(8 << times)) {
        match fs::rename(&from, &to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(wait),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// Writes a file, in place of any that is there.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    let write = || {
        let staging = staging_beside(path)?;
        let staged = staging.path().join("new");
        write_synced(&staged, contents)?;
        rename(staged, path)
    };
    write().map_err(Problem::cannot_write(path))
}

pub fn replace_all(files: &[Planned]) -> Result<(), Problem> {
    files.iter().try_for_each(|(path, contents)| replace(path, contents))
}

/// Writes all the files or, if one would replace something different, none.
pub fn add(files: &[Planned]) -> Result<(), Problem> {
    let differs = |(path, contents): &&Planned| {
        path.exists() && fs::read(path).map_or(true, |old| old != *contents)
    };
    if let Some((path, _)) = files.iter().find(differs) {
        return Err(in_the_way(path));
    }
    let mut missing = files.iter().filter(|(path, _)| !path.exists());
    missing.try_for_each(|(path, contents)| replace(path, contents))
}

pub(crate) fn in_the_way(path: &Path) -> Problem {
    let problem = Problem::new(path, "exists with other contents, so nothing was written");
    problem.hint("choose another folder, or remove the file")
}

/// Names for recordings' files, which are safe and differ on any system.
#[derive(Default)]
pub(crate) struct RecordingNames {
    taken: HashSet<String>,
    /// How often each stem has been numbered.
    copies: HashMap<String, usize>,
}

impl RecordingNames {
    pub fn of(&mut self, recording: &Recording) -> String {
        let stem = safe_stem(&recording.name);
        let mut name = stem.clone();
        while !self.taken.insert(name.to_lowercase()) {
            let copy = self.copies.entry(stem.clone()).and_modify(|it| *it += 1).or_insert(2);
            name = format!("{stem}-{copy}");
        }
        name + ".jsonl"
    }
}

/// What a killed command has left there does not count.
pub fn is_empty_or_absent(folder: &Path) -> bool {
    let is_leftover = |entry: io::Result<fs::DirEntry>| {
        entry
            .is_ok_and(|entry| entry.file_name().as_encoded_bytes().starts_with(STAGING.as_bytes()))
    };
    !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_leftover))
}

/// The recordings as files in `folder`.
pub fn plan_recordings(folder: &Path, recordings: &[Recording]) -> Result<Vec<Planned>, Problem> {
    let mut names = RecordingNames::default();
    let paths = Vec::from_iter(recordings.iter().map(|it| folder.join(names.of(it))));
    let plan = |(path, recording): (PathBuf, &Recording)| {
        let mut contents = Vec::new();
        recording.write(&mut contents).map_err(Problem::cannot_write(&path))?;
        Ok((path, contents))
    };
    paths.into_par_iter().zip(recordings).map(plan).collect()
}

/// Any text as the start of a file's name, on any system.
pub fn safe_stem(text: &str) -> String {
    const LONGEST: usize = 60;
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let stem = String::from_iter(text.chars().take(LONGEST).map(safe));
    // Windows takes these for devices, whatever ending follows.
    let name = stem.to_lowercase();
    let is_port = |prefix| {
        name.strip_prefix(prefix)
            .is_some_and(|it| it.chars().count() == 1 && it.starts_with(char::is_numeric))
    };
    let is_device =
        ["con", "prn", "aux", "nul"].contains(&&*name) || is_port("com") || is_port("lpt");
    if is_device { stem + "_" } else { stem }
}
