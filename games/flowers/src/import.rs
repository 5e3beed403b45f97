//! Recordings from tables of keys.

use playalike_game::{LogImport, Match};
use playalike_output::Summary;
use playalike_output::table::counted;
use playalike_privacy::is_anonymous;
use playalike_scene::recording::{Header, Player, Recording, Source, Tick};
use playalike_scene::{Problem, Scene, Seconds, Symbol, Value, text};
use rayon::prelude::*;

use crate::flowers_match::{FlowersMatch, OUTCOMES};
use crate::rules::{FRAME_SECONDS, STRIDE};
use crate::sight::HERO_ID;
use crate::{GAME, Run, read_runs};

/// Pixels a second, along a diagonal.
pub const SPEED: f32 = STRIDE as f32 * std::f32::consts::SQRT_2 / FRAME_SECONDS as f32;
pub const MAX_MEGABYTES: u64 = 32;
/// A player with a longer number may be named for an account.
const PLAYER_DIGITS: usize = 5;

pub fn keys(logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Problem> {
    let &LogImport { files, source, pseudonyms, monitor, .. } = logs;
    logs.refuse_maps_and_players()?;
    let mut runs = Vec::new();
    for file in files {
        runs.extend(read_runs(file, &text::read(file, MAX_MEGABYTES)?)?);
    }
    for run in &mut runs {
        if let Some(pseudonyms) =
            pseudonyms.filter(|_| !is_anonymous(&run.player, PLAYER_DIGITS, |_| false))
        {
            run.player = format!("{:012x}", pseudonyms.number(&run.player)?);
        }
    }
    let recordings: Vec<Recording> =
        monitor.progress("Replaying keys", runs.len(), |progress| {
            runs.par_iter().map(|run| run.record(source)).inspect(|_| progress()).collect()
        })?;
    let text = format!(", {}\n", counted(runs.iter().map(|run| run.keys.len()).sum(), "frame"));
    Ok((recordings, Summary { text, json: serde_json::json!({}) }))
}

impl Run {
    /// Replays the keys. A swing is a control, and no action.
    pub fn record(&self, source: Source) -> Recording {
        let (mut played, mut recorded) = (FlowersMatch::new(self.map, 0), Scene::default());
        let tick = |frame: usize| {
            let time = Seconds((frame as f64 * FRAME_SECONDS * 1e6).round() / 1e6);
            let changes = Tick::catching_up(time, &mut recorded, played.scene());
            let step = self.keys.get(frame).map(|&keys| played.press(keys)).unwrap_or_default();
            Tick { actions: step.actions.into(), controls: step.controls.into(), ..changes }
        };
        let ticks = (0..=self.keys.len()).map(tick).collect();
        let players =
            vec![Player { entity: HERO_ID, name: self.player.clone(), group: None, source }];
        let header = Header { players, ..Header::of_level(GAME.into(), &self.map.level, SPEED) };
        let name = format!("{}-{}", self.map.level.map, self.player);
        let mut recording = Recording { name, header, ticks };
        let outcomes = played.outcomes().concat().into_iter().map(Value::Number);
        let named = OUTCOMES.map(Symbol::new).into_iter().zip(outcomes);
        recording.end_with([(HERO_ID, named.collect())]);
        recording
    }
}
