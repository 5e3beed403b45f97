//! What `make-samples` wrote: models to damage, and play to tick their agents in.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use playalike::{Agent, EntityId, Level, Outcome, Scene, Seconds, Terrain};
use playalike_scene::recording::{Playback, Recording};

pub struct Game {
    /// Its first ticks alone.
    pub recording: Recording,
    pub level: Level,
    pub player: EntityId,
    /// From all through the match.
    pub scenes: Vec<Scene>,
}

pub static GAMES: LazyLock<[Game; 2]> = LazyLock::new(|| ["kitchen", "quest"].map(Game::read));

pub fn folder() -> PathBuf {
    env::var_os("FUZZ_FOLDER").expect("fuzz/run sets FUZZ_FOLDER").into()
}

pub fn path(name: &str) -> PathBuf {
    folder().join("samples").join(name)
}

/// Each with its name, in order.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let file = |entry: fs::DirEntry| {
        Some((entry.file_name().into_string().ok()?, fs::read(entry.path()).ok()?))
    };
    let mut files = Vec::from_iter(entries.filter_map(file));
    files.sort();
    files
}

impl Game {
    fn read(name: &str) -> Self {
        let (name, bytes) = files_in(&path(name).join("recordings")).remove(0);
        let whole = Recording::read(name.as_ref(), &bytes[..], &mut Vec::new()).unwrap();
        let mut playback = Playback::new(&whole.ticks);
        let first_action = whole.ticks.iter().position(|tick| !tick.actions.is_empty()).unwrap();
        Self {
            recording: whole.excerpt(first_action.saturating_sub(2)..=first_action + 2),
            level: level_of(&whole),
            player: whole.header.players[0].entity,
            scenes: (0..6).map(|index| playback.settle(40 * index).clone()).collect(),
        }
    }

    pub fn play(&self, agent: &mut Agent) {
        let outcomes = [Outcome::Done, Outcome::Running, Outcome::Done, Outcome::Failed];
        for (scene, outcome) in self.scenes.iter().zip(outcomes.into_iter().cycle()) {
            agent.tick(&self.level, scene, Seconds(0.15), outcome);
        }
    }
}

pub fn level_of(Recording { header, .. }: &Recording) -> Level {
    let terrain = header.terrain.clone().unwrap_or(Terrain::Open);
    Level::new(header.map, terrain, header.reach.unwrap_or(1.0))
}
