use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use playalike_scene::Problem;

use super::Map;
use super::find::find;
use crate::{World, arena};

type Found = Result<Arc<Map>, Problem>;

/// The maps that can be had by name: our own, and those in some folders. Each is read once.
#[derive(Debug, Default)]
pub struct MapCache {
    folders: Vec<PathBuf>,
    /// By which a user adds to them.
    option: &'static str,
    /// By mod and name.
    known: Mutex<BTreeMap<[String; 2], Found>>,
}

impl MapCache {
    pub fn new(folders: Vec<PathBuf>, option: &'static str) -> Self {
        Self { folders, option, known: Mutex::default() }
    }

    /// Where Yamagi Quake II, Q2PRO and Debian keep the game's files.
    pub fn usual_folders() -> Vec<PathBuf> {
        let own = [".yq2", ".local/share/YamagiQ2", "Documents/YamagiQ2", ".q2pro"];
        let homes =
            std::env::home_dir().into_iter().flat_map(|home| own.map(|folder| home.join(folder)));
        homes.chain(cfg!(unix).then(|| "/usr/share/games/quake2".into())).collect()
    }

    pub fn map(&self, name: &str) -> Found {
        self.map_in("", name)
    }

    /// The version that a mod has, if it has its own.
    pub fn map_in(&self, game: &str, name: &str) -> Found {
        let read = || {
            let (file, bytes) = self.file(game, name)?;
            Map::read(&file, &bytes[..]).map(Arc::new)
        };
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry([game.into(), name.to_lowercase()]).or_insert_with(read).clone()
    }

    /// The map of a match, with what is wrong if it is missing or is another version.
    pub fn map_of(&self, world: &World) -> (Option<Arc<Map>>, Option<Problem>) {
        let name = world.map().unwrap_or_default();
        match self.map_in(&world.game, name) {
            Ok(map) if world.map_checksum().is_some_and(|checksum| checksum != map.checksum) => {
                let cause = "the map that was found is another version than the match's, so its walls may be wrong";
                (Some(map), Some(Problem::new(Path::new(name), cause)))
            }
            Ok(map) => (Some(map), None),
            Err(mut problem) => {
                problem.cause +=
                    "; without it, nothing about walls is learned, and no bot can play";
                (None, Some(problem))
            }
        }
    }

    /// A map's bytes, and what a message should call them.
    pub(crate) fn file(&self, game: &str, name: &str) -> Result<(PathBuf, Vec<u8>), Problem> {
        if let Some(bytes) = arena::compile(name) {
            return Ok((name.into(), bytes));
        }
        let mut looked_in = Vec::new();
        for folder in &self.folders {
            if let Some(found) = find(name, game, folder, &mut looked_in)? {
                return Ok(found);
            }
        }
        let places: Vec<String> =
            looked_in.iter().map(|place| place.display().to_string()).collect();
        let problem = Problem::new(Path::new(name), "this map was not found");
        let (option, places) = (self.option, places.join(", "));
        Err(problem.hint(format!("name its folder with {option}; looked in {places}")))
    }
}
