//! A project is a folder of behaviors or recordings: the studio's own, or one directly in it.
//! Every path that the studio touches comes from here, and none from a browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use playalike::learning::Game;
use playalike_output::files;
use playalike_project::first_tree::PALETTE_FILE;
use playalike_project::{inputs, starting_files};
use playalike_scene::Problem;
use playalike_scene::recording::is_recording;
use playalike_tree::{MODEL_FILE, TREE_FILE};

use crate::games::Games;

pub const RECORDINGS: &str = "recordings";
pub const TRASH: &str = "trash";

/// Changes when its file does.
pub type Stamp = Option<(SystemTime, u64)>;

#[derive(Clone)]
pub struct Project {
    pub name: String,
    pub folder: PathBuf,
    /// Those that it may be of.
    games: Games,
}

/// Gives a new or empty folder a project for each game that can be played, and refuses one without any.
pub fn prepare(folder: &Path, games: &Games) -> Result<(), playalike::Error> {
    if games.own.is_none() && files::is_empty_or_absent(folder) {
        let playable = games.iter().map(|game| game.spec()).filter(|game| game.is_playable());
        let planned = playable.map(|game| starting_files::plan(game, &folder.join(&game.name)));
        files::add(&planned.collect::<Result<Vec<_>, _>>()?.concat())?;
    }
    playalike_output::listing::existing_folders(&[folder.into()])?;
    let cause = "neither this folder nor one directly in it holds a behavior or recordings";
    let hint = "name a project's folder, or a new one to start with the built-in games";
    Project::all(folder, games).first().ok_or_else(|| Problem::new(folder, cause).hint(hint))?;
    Ok(())
}

fn is_behavior(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".xml") && name != PALETTE_FILE
        || name.starts_with("contexts") && name.ends_with(".toml")
}

impl Project {
    pub fn all(folder: &Path, games: &Games) -> Vec<Self> {
        let name = folder
            .canonicalize()
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into()));
        let own = Self {
            name: name.unwrap_or_else(|| "project".into()),
            folder: folder.into(),
            games: games.clone(),
        };
        if games.own.is_some() || own.is_project() {
            return vec![own];
        }
        let inner = own.names_in("").into_iter().map(|name| Self {
            folder: folder.join(&name),
            name,
            games: games.clone(),
        });
        let mut projects: Vec<Self> = inner.filter(Self::is_project).collect();
        // One with a map to edit has the most to show, so it comes first.
        projects.sort_by_key(|project| project.map_file().is_none());
        projects
    }

    fn is_project(&self) -> bool {
        let names = self.names_in("");
        let is_part =
            |name: &String| is_behavior(name) || is_recording(name.as_ref()) || name == RECORDINGS;
        (names.iter().any(is_part) || self.map_file().is_some())
            && !names.iter().any(|name| name == MODEL_FILE)
    }

    /// The file with its map, and the game that reads it.
    pub fn map_file(&self) -> Option<(&'static str, Arc<dyn Game>)> {
        let own = |game: &Arc<dyn Game>| Some((game.spec().map_file?, game.clone()));
        let built_in = self.games.iter().filter(|_| self.games.own.is_none());
        built_in.filter_map(own).find(|(name, _)| self.stamp(name).is_some())
    }

    /// The game that the user named, if they named one.
    pub fn own_game(&self) -> Option<Arc<dyn Game>> {
        self.games.own.clone()
    }

    /// The game with this name, on the project's map if that can be read.
    pub fn game(&self, name: &str) -> Option<Arc<dyn Game>> {
        let game =
            self.games.own.iter().chain(self.games.iter()).find(|game| game.spec().name == name)?;
        let file = game.spec().map_file.and_then(|name| self.path(name).ok());
        let on_map = file.and_then(|file| inputs::game_on_map(&**game, &file).ok());
        Some(on_map.map_or(game.clone(), Arc::from))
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
        files::replace(&self.path(name)?, contents)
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
