use std::path::Path;

use playalike_agent::Error;
use playalike_game::{
    Game, GameSpec, LogImport, Match, Mirror, MirrorAxis, OwnStatistic, Setup, Unit,
};
use playalike_output::Summary;
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Random, Seconds, Symbol};

use crate::kitchen_match::{KitchenMatch, MATCH_TICKS};
use crate::scene::{KEY_CONTROL, seconds, vocabulary};
use crate::teamwork::Teamwork;
use crate::{CONTEXTS, CREDIT, GAME, Layout, MOVEMENT, ROUTINES, TREES, data, import, read_trials};

/// The one layout that is easy to cook in alone.
const FIRST_LAYOUT: &str = "cramped_room";

pub struct KitchenGame {
    spec: GameSpec,
    pub layouts: Vec<Layout>,
}

impl KitchenGame {
    pub fn new() -> Result<Self, Problem> {
        let layouts = data::layouts()?;
        let mirror = |axis, keys: [&str; 2]| Mirror::new(axis, &[], &[keys]);
        let spec = GameSpec {
            name: GAME.into(),
            maps: layouts.iter().map(|layout| layout.level().map).collect(),
            players: 2,
            time_limit: Seconds(seconds(MATCH_TICKS)),
            speed: crate::trial::SPEED,
            controls: vec![KEY_CONTROL.into()],
            outcomes: vec![crate::trial::SCORE.into()],
            symmetries: vec![mirror(MirrorAxis::X, ["E", "W"]), mirror(MirrorAxis::Y, ["N", "S"])],
            routines: ROUTINES.map(Symbol::new).into(),
            starting_files: vec![TREES[0], TREES[1], MOVEMENT, ("contexts.toml", CONTEXTS)],
            title: Some("the kitchen"),
            about: "Two cooks make onion soup, as in Overcooked".into(),
            vocabulary: Some(vocabulary(&layouts)),
            has_own_logs: true,
            team: Some(["pair", "cook"]),
            first_map: layouts.iter().position(|it| it.name() == FIRST_LAYOUT).unwrap_or(0),
            notice: Some(format!("{CREDIT}.\n\n{}", include_str!("../data/LICENSE"))),
            page_files: vec![
                ("index.js", include_str!("../page/index.js")),
                ("painter.js", include_str!("../page/painter.js")),
            ],
            ..GameSpec::default()
        };
        Ok(Self { spec, layouts })
    }
}

impl Game for KitchenGame {
    fn spec(&self) -> &GameSpec {
        &self.spec
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        let layout = &self.layouts[setup.map % self.layouts.len()];
        Ok(Box::new(KitchenMatch::new(layout, Random(setup.seed))))
    }

    fn statistics(&self, recording: &Recording) -> Vec<OwnStatistic> {
        let rate = |times: usize| times as f64 * 60.0 / recording.duration().0;
        let of_cook = |cook| {
            let teamwork = Teamwork::of(recording, cook);
            let empty_handed = teamwork.empty_handed_ticks as f64 / recording.ticks.len() as f64;
            [
                ("The pair's score", Unit::PerMinute, rate(teamwork.points)),
                ("Collisions with the partner", Unit::PerMinute, rate(teamwork.collisions)),
                ("Items taken over from the partner", Unit::PerMinute, rate(teamwork.hand_overs)),
                ("Items put down on a counter", Unit::PerMinute, rate(teamwork.put_down)),
                ("Time spent empty-handed", Unit::Share, empty_handed),
            ]
            .map(|(name, unit, value)| OwnStatistic {
                player: cook,
                name: name.into(),
                unit,
                value,
            })
        };
        recording.header.players.iter().map(|player| player.entity).flat_map(of_cook).collect()
    }

    fn sample_recordings(&self) -> Result<Vec<Recording>, Error> {
        Ok(data::embedded_trials()?.iter().map(|trial| trial.record(Source::Person)).collect())
    }

    fn import(&self, logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Error> {
        Ok(import::keys(logs, &self.layouts)?)
    }

    /// Only an earlier run's keys may be replaced. People's trials are not all exactly as long as ours.
    fn check_keys_place(&self, file: &Path) -> Result<(), Problem> {
        let Ok(old) = std::fs::read(file) else { return Ok(()) };
        let trials = read_trials(file, &String::from_utf8_lossy(&old), &self.layouts);
        let is_of_run = trials.is_ok_and(|all| all.iter().all(|it| it.keys.len() == MATCH_TICKS));
        if old.is_empty() || is_of_run {
            return Ok(());
        }
        Err(Problem::new(
            file,
            "exists and is not the keys of an earlier run of whole matches, so it is left alone",
        )
        .hint("name a new file"))
    }
}
