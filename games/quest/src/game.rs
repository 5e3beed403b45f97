use std::path::Path;
use std::sync::Arc;

use playalike_agent::Error;
use playalike_game::{
    Game, GameSpec, Match, Mirror, MirrorAxis, OwnStatistic, Runner, Setup, Unit,
};
use playalike_output::table::counted;
use playalike_scene::recording::{Header, Playback, Player, Recording, Source};
use playalike_scene::{EntityId, Level, Problem, Random, Seconds, Terrain};
use serde_json::{Value, json};

use crate::quest_match::QuestMatch;
use crate::world::SPEED;
use crate::{GAME, Map, NAMES, TREES, Tally, WORLD, WORLD_FILE, vocabulary};

/// As in the paper.
const PLAYERS: usize = 25;
const RATE: u16 = 10;

pub struct QuestGame {
    spec: GameSpec,
    pub map: Arc<Map>,
}

impl QuestGame {
    /// In the world that ships.
    pub fn new() -> Result<Self, Problem> {
        Map::shipped().map(Self::on)
    }

    pub fn on(map: Map) -> Self {
        let (x, y) = (NAMES.walk_x, NAMES.walk_y);
        let mirror = |axis, control: &str| Mirror::new(axis, &[control], &[]);
        let spec = GameSpec {
            name: GAME.into(),
            maps: vec![map.level.map],
            players: PLAYERS,
            time_limit: Seconds(300.0),
            speed: SPEED,
            rate: Some(RATE),
            controls: vec![x, y],
            outcomes: vec!["score".into()],
            symmetries: vec![mirror(MirrorAxis::X, x.as_str()), mirror(MirrorAxis::Y, y.as_str())],
            starting_files: TREES.into_iter().chain([(WORLD_FILE, WORLD)]).collect(),
            title: Some("the quest game"),
            about: format!(
                "The quest game's world `{}`, with {}, {} and {}",
                map.level.map,
                counted(map.areas.len(), "area"),
                counted(map.obstacles.len(), "obstacle"),
                counted(map.quest_count(), "quest"),
            ),
            vocabulary: Some(vocabulary(&map)),
            map_file: Some(WORLD_FILE),
            areas: map.areas.iter().map(|area| area.name).collect(),
            page_files: vec![
                ("index.js", include_str!("../page/index.js")),
                ("painter.js", include_str!("../page/painter.js")),
                ("figures.js", include_str!("../page/figures.js")),
                ("ground.js", include_str!("../page/ground.js")),
            ],
            ..GameSpec::default()
        };
        Self { spec, map: map.into() }
    }

    /// A match of so many synthetic players, and their entities.
    pub fn with_synthetic_players(&self, count: usize, setup: &Setup) -> (Runner, Vec<EntityId>) {
        let mut match_ = self.start(setup);
        let players = Vec::from_iter((0..count).flat_map(|_| match_.add_synthetic_player()));
        (Runner::of(&self.spec, Box::new(match_)), players)
    }

    pub fn record_synthetic_players(
        &self,
        count: usize,
        setup: &Setup,
        length: Seconds,
    ) -> Result<Recording, Error> {
        let (mut runner, entities) = self.with_synthetic_players(count, setup);
        let player = |(entity, number)| Player {
            entity,
            name: format!("synthetic player {number}"),
            group: None,
            source: Source::Script,
        };
        let header = runner.header(entities.into_iter().zip(1..).map(player).collect());
        let mut recording = Recording { name: "synthetic".into(), header, ticks: Vec::new() };
        runner.play(length, |tick| recording.ticks.push(tick))?;
        runner.note_outcomes(&mut recording);
        Ok(recording)
    }

    fn start(&self, setup: &Setup) -> QuestMatch {
        QuestMatch::new(self.map.clone(), setup.rate.unwrap_or(RATE), Random(setup.seed))
    }
}

impl Game for QuestGame {
    fn spec(&self) -> &GameSpec {
        &self.spec
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        Ok(Box::new(self.start(setup)))
    }

    fn statistics(&self, recording: &Recording) -> Vec<OwnStatistic> {
        let header = &recording.header;
        let terrain = header.terrain.clone().unwrap_or(Terrain::Open);
        let level = Level::new(header.map, terrain, header.reach.unwrap_or_default());
        let players = header.players.iter();
        let mut tallies = Vec::from_iter(players.map(|player| (player.entity, Tally::default())));
        let mut playback = Playback::new(&recording.ticks);
        for (index, tick) in recording.ticks.iter().enumerate() {
            let scene = playback.settle(index);
            for (player, tally) in &mut tallies {
                tally.observe([*player].into_iter(), &level, scene, tick);
            }
        }
        let of_player = |(player, tally): (EntityId, Tally)| {
            let habits = tally.habits();
            let journeys = habits.episodes.1 as f64 * 60.0 / recording.duration().0;
            let counted = habits.counts.into_iter().filter(|(.., count)| count.chances > 0);
            counted
                .map(|(_, name, count)| (name, Unit::Share, count.rate()))
                .chain([("Journeys between quest givers", Unit::PerMinute, journeys)])
                .map(move |(name, unit, value)| OwnStatistic {
                    player,
                    name: name.into(),
                    unit,
                    value,
                })
        };
        tallies.into_iter().flat_map(of_player).collect()
    }

    fn sample_recordings(&self) -> Result<Vec<Recording>, Error> {
        let setup = Setup { seed: 1, ..Setup::default() };
        Ok(vec![self.record_synthetic_players(PLAYERS, &setup, self.spec.time_limit)?])
    }

    fn with_map(&self, file: &Path, text: &str) -> Result<Box<dyn Game>, Problem> {
        Ok(Box::new(Self::on(Map::parse(file, text)?)))
    }

    fn scenery(&self, _: &Path, header: &Header) -> serde_json::Map<String, Value> {
        let is_ours = header.terrain.as_ref() == Some(&self.map.level.terrain);
        is_ours.then(|| ("world".into(), json!(*self.map))).into_iter().collect()
    }
}
