//! A project is a folder of behaviors or recordings: the studio's own, or one directly in it.
//! Every path that the studio touches comes from here, and none from a browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use playalike_quest::WORLD_FILE;
use playalike_scene::Problem;
use playalike_scene::recording::is_recording;
use playalike_tree::{MODEL_FILE, TREE_FILE};

pub const RECORDINGS: &str = "recordings";
pub const TRASH: &str = "trash";

/// Changes when its file does.
pub type Stamp = Option<(SystemTime, u64)>;

#[derive(Clone)]
pub struct Project {
    pub name: String,
    pub folder: PathBuf,
}

pub fn holds_projects(folder: &Path) -> bool {
    !Project::all(folder).is_empty()
}

fn is_behavior(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".xml") || name.starts_with("contexts") && name.ends_with(".toml")
}

impl Project {
    pub fn all(folder: &Path) -> Vec<Self> {
        let name = folder
            .canonicalize()
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into()));
        let own = Self { name: name.unwrap_or_else(|| "project".into()), folder: folder.into() };
        if own.is_project() {
            return vec![own];
        }
        let inner =
            own.names_in("").into_iter().map(|name| Self { folder: folder.join(&name), name });
        let mut projects: Vec<Self> = inner.filter(Self::is_project).collect();
        // The quest game first, as the one to start with.
        projects.sort_by_key(|project| project.stamp(WORLD_FILE).is_none());
        projects
    }

    fn is_project(&self) -> bool {
        let names = self.names_in("");
        let is_part = |name: &String| {
            is_behavior(name)
                || is_recording(name.as_ref())
                || [RECORDINGS, WORLD_FILE].contains(&name.as_str())
        };
        names.iter().any(is_part) && !names.iter().any(|name| name == MODEL_FILE)
    }

    /// A place in the project, unless a link leads out of it on the way.
    pub fn path(&self, name: &str) -> Result<PathBuf, Problem> {
        let path = self.folder.join(name);
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok());
        let real =
            existing.and_then(|part| part.canonicalize().ok()).zip(self.folder.canonicalize().ok());
        match real.is_some_and(|(real, folder)| real.starts_with(folder)) {
            true => Ok(path),
            false => Err(Problem::new(
                &path,
                "this leads out of the project's folder, so the studio leaves it alone",
            )),
        }
    }

    /// Writes a file, which is never seen half written, in place of any that is there.
    pub fn replace(&self, name: &str, contents: &[u8]) -> Result<(), Problem> {
        let path = self.path(name)?;
        let write = || {
            let folder = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder)?;
            let staging = tempfile::Builder::new().prefix(".playalike-").tempdir_in(folder)?;
            let staged = staging.path().join("new");
            fs::write(&staged, contents)?;
            fs::rename(staged, &path)
        };
        write().map_err(Problem::cannot_write(&path))
    }

    /// What is in one of its folders, in order, without what is hidden or leads out.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).ok().and_then(|path| fs::read_dir(path).ok());
        let name = |entry: fs::DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
            let is_inside =
                !entry.file_type().ok()?.is_symlink() || self.path(&within(folder, &name)).is_ok();
            is_inside.then_some(name)
        };
        let mut names: Vec<String> =
            entries.into_iter().flatten().flatten().filter_map(name).collect();
        names.sort();
        names
    }

    pub fn stamp(&self, name: &str) -> Stamp {
        let metadata = fs::metadata(self.folder.join(name)).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// The usual tree first.
    pub fn behaviors(&self) -> Vec<String> {
        let mut names = self.names_in("");
        names.retain(|name| is_behavior(name));
        names.sort_by_key(|name| name != TREE_FILE);
        names
    }
}

/// The name of a file in one of a project's folders.
pub fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}
