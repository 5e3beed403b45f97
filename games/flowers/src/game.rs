use std::path::Path;

use playalike_agent::Error;
use playalike_game::{Game, GameSpec, LogImport, Match, Setup};
use playalike_output::Summary;
use playalike_scene::recording::{Header, Recording, Source};
use playalike_scene::{Problem, Seconds, Symbol, text};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::flowers_match::{FlowersMatch, OUTCOMES};
use crate::keys::CONTROLS;
use crate::{GAME, Map, Run, import, read_runs};

/// The designer's tree.
pub const TREE: &str = include_str!("../behaviors/tree.xml");

/// Who collected the embedded runs.
pub const CREDIT: &str = "Flower Hunter's levels and runs, from a study at INESC-ID (2021), \
    published in the repository iv4xr-project/PAD_emotion_game";

pub struct FlowersGame {
    spec: GameSpec,
}

impl Default for FlowersGame {
    fn default() -> Self {
        let spec = GameSpec {
            name: GAME.into(),
            maps: Map::all().iter().map(|map| map.level.map).collect(),
            players: 1,
            time_limit: Seconds(600.0),
            speed: import::SPEED,
            controls: CONTROLS.map(Symbol::new).into(),
            outcomes: OUTCOMES.map(Symbol::new).into(),
            starting_files: vec![("tree.xml", TREE)],
            title: Some("Flower Hunter"),
            about: "Cross a maze to the flower, past ghosts that chase you".into(),
            has_own_logs: true,
            notice: Some(format!("{CREDIT}.\n\n{}", include_str!("../data/LICENSE"))),
            page_files: vec![
                ("index.js", include_str!("../page/index.js")),
                ("painter.js", include_str!("../page/painter.js")),
                ("figures.js", include_str!("../page/figures.js")),
            ],
            ..GameSpec::default()
        };
        Self { spec }
    }
}

impl FlowersGame {
    /// 61 people, on all three levels.
    pub fn embedded_runs() -> Result<Vec<Run>, Problem> {
        read_runs(Path::new("keys.csv"), include_str!("../data/keys.csv"))
    }
}

impl Game for FlowersGame {
    fn spec(&self) -> &GameSpec {
        &self.spec
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        let maps = Map::all();
        Ok(Box::new(FlowersMatch::new(&maps[setup.map % maps.len()], setup.seed)))
    }

    fn sample_recordings(&self) -> Result<Vec<Recording>, Error> {
        Ok(Self::embedded_runs()?.par_iter().map(|run| run.record(Source::Person)).collect())
    }

    fn import(&self, logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Error> {
        Ok(import::keys(logs)?)
    }

    /// The walls as they are seen. Those of the terrain are wider, by half the hero.
    fn scenery(&self, _: &Path, header: &Header) -> serde_json::Map<String, Value> {
        let map = Map::all().iter().find(|map| map.level.map == header.map);
        let walls =
            |map: &Map| Vec::from_iter(map.walls.iter().map(|it| [it.corner, it.size].concat()));
        map.map(|map| ("world".into(), json!({ "walls": walls(map) }))).into_iter().collect()
    }

    /// Only agents' keys may be replaced.
    fn check_keys_place(&self, file: &Path) -> Result<(), Problem> {
        let is_of_agents = |old: String| {
            let runs = read_runs(file, &old);
            old.is_empty()
                || runs.is_ok_and(|all| all.iter().all(|it| it.player.starts_with(Run::AGENT)))
        };
        if !file.exists() || text::read(file, import::MAX_MEGABYTES).is_ok_and(is_of_agents) {
            return Ok(());
        }
        Err(Problem::new(file, "exists and is not the keys of an earlier run, so it is left alone")
            .hint("name a new file"))
    }
}
