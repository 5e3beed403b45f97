//! Finding the files that a user means.

use std::path::{Path, PathBuf};

use playalike_scene::Problem;

/// The files, and what `within` finds in the folders, each once.
pub fn files_among(
    paths: &[PathBuf],
    within: impl Fn(&Path) -> Result<Vec<PathBuf>, Problem>,
) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() { files.extend(within(path)?) } else { files.push(path.clone()) }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// The wanted files that lie directly in a folder, by name.
pub fn files_in(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Problem> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| Problem::new(folder, format!("cannot be read: {error}")))?;
    // macOS leaves a hidden `._name` beside each file that it copies to another system's disk.
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| is_wanted(file) && !is_hidden(file));
    files.sort();
    Ok(files)
}

/// The folders, if all are there.
pub fn existing_folders(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    match folders.iter().find(|folder| !folder.is_dir()) {
        Some(file) if file.exists() => {
            Err(Problem::new(file, "this is a file; name the folder that it is in"))
        }
        Some(missing) => Err(Problem::new(missing, "there is no such folder")),
        None => Ok(folders.into()),
    }
}

pub fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
