use std::path::Path;

use playalike_agent::Error;
use playalike_game::{
    Game, GameSpec, LogImport, Match, Mirror, MirrorAxis, OwnStatistic, Setup, Unit,
};
use playalike_output::files::NamedFile;
use playalike_output::{Monitor, Summary};
use playalike_scene::recording::{Header, Recording, RecordingSource};
use playalike_scene::{Problem, Symbol};
use serde_json::{Map, Value, json};

use crate::map::MapCache;
use crate::navigation::Graph;
use crate::players::ROUTINES;
use crate::{CONTEXTS, Tally, Teacher, demo, import, keys, record, senses};

/// The side of the squares in which the studio draws a floor.
const FLOOR_CELL: u32 = 32;

/// It is played on a real server, so it has no maps to be reset on.
pub struct QuakeGame(GameSpec);

impl Default for QuakeGame {
    fn default() -> Self {
        Self(GameSpec {
            name: record::GAME.into(),
            controls: keys::CONTROLS.to_vec(),
            symmetries: [MirrorAxis::X, MirrorAxis::Y]
                .map(|axis| Mirror::new(axis, &["turn", "side"], &[]))
                .into(),
            routines: ROUTINES.map(Symbol::new).into(),
            starting_files: vec![("contexts.toml", CONTEXTS)],
            title: Some("Quake II"),
            about: "Quake II deathmatch".into(),
            vocabulary: Some(senses::vocabulary()),
            is_first_person: true,
            has_own_logs: true,
            record_command: Some("playalike quake record"),
            ..GameSpec::default()
        })
    }
}

impl Game for QuakeGame {
    fn spec(&self) -> &GameSpec {
        &self.0
    }

    fn reset(&self, _: &Setup) -> Result<Box<dyn Match>, Error> {
        let problem = Problem::new("Quake II".as_ref(), "it is played on its own server");
        Err(problem.hint("`playalike quake play MODEL` lets bots join one").into())
    }

    fn statistics(&self, recording: &Recording) -> Vec<OwnStatistic> {
        let style = Tally::of([recording]).statistics();
        let rate = |times: usize| Some(times as f64 * 60.0 / style.seconds_alive);
        let measured = [
            ("Kills", Unit::PerMinute, rate(style.kills)),
            ("Deaths", Unit::PerMinute, rate(style.deaths)),
            ("Pickups", Unit::PerMinute, rate(style.pickups)),
            ("Time spent stuck", Unit::Share, style.stuck_share),
            ("Fighting range", Unit::Number, style.fighting_range),
            ("Aim error", Unit::Degrees, style.aim_error),
            ("Time on target while firing", Unit::Share, style.on_target),
            ("Aim error at first sight", Unit::Degrees, style.first_sight_error),
            ("Armor", Unit::Number, style.armor),
            ("Strafing with an enemy in sight", Unit::Share, style.strafing),
            ("Retreating at low health", Unit::Share, style.retreating),
        ];
        let known = |(name, unit, value): (&str, Unit, Option<f64>)| {
            Some(OwnStatistic { player: senses::SELF, name: name.into(), unit, value: value? })
        };
        measured.into_iter().filter_map(known).collect()
    }

    fn import(&self, logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Error> {
        import::demos(logs)
    }

    fn describe_log(&self, file: &Path, monitor: &Monitor) -> Option<Result<Summary, Problem>> {
        demo::is_demo(file).then(|| import::describe(file, monitor))
    }

    fn model_files(&self, recordings: &dyn RecordingSource) -> Result<Vec<NamedFile>, Problem> {
        Ok(vec![(Teacher::FILE.into(), Teacher::of(recordings)?.to_bytes())])
    }

    fn check_model_files(&self, folder: &Path) -> Result<(), Problem> {
        Teacher::read(&folder.join(Teacher::FILE)).map(drop)
    }

    /// Everywhere that one can stand on a map, if it is our own or lies in the project.
    fn scenery(&self, project: &Path, header: &Header) -> Map<String, Value> {
        let floor =
            MapCache::new(vec![project.into()], "").map(header.map.as_str()).ok().map(|map| {
                let graph = Graph::new(&map, None);
                let position = |place| graph.position(place).to_array().map(|axis| axis as i32);
                Vec::from_iter(graph.places().map(position))
            });
        let parts =
            [("floor", json!(floor)), ("floor_cell", FLOOR_CELL.into()), ("is_y_up", true.into())];
        parts.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}
