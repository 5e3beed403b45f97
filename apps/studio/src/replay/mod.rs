//! A recording for the page to play back, with what the behavior makes of one of its players.

pub mod contexts;
pub mod scenery;
mod steps;

use playalike_agent::AnyModel;
use playalike_scene::recording::{Recording, Tick};
use playalike_scene::{EntityId, Problem, Seconds};
use serde_json::{Value, json};

use crate::messages::all_described;
use crate::project::{Project, Stamp};
pub use steps::examples;

const CLIP: Seconds = Seconds(20.0);

pub struct Replay {
    file: String,
    /// Of the file, when it was read.
    stamp: Stamp,
    recording: Recording,
    warnings: Vec<Problem>,
}

impl Replay {
    pub fn open(project: &Project, file: String) -> Result<Self, Problem> {
        let mut warnings = Vec::new();
        let stamp = project.stamp(&file);
        let recording = Recording::open(&project.path(&file)?, &mut warnings)?;
        Ok(Self { stamp, recording, file, warnings })
    }

    /// Whether this is what the file holds now, so that marks in the one mean the same in the other.
    pub fn is_current(&self, project: &Project, file: &str) -> bool {
        self.file == file && self.stamp == project.stamp(file)
    }

    /// For the wanted player, or else the first.
    pub fn describe(
        &self,
        project: &Project,
        model: Option<&AnyModel>,
        wanted: Option<EntityId>,
    ) -> Value {
        let Recording { header, ticks, .. } = &self.recording;
        let player = header.players.iter().find(|player| Some(player.entity) == wanted);
        let player = player.unwrap_or(&header.players[0]).entity;
        let (steps, stretches) = match model {
            Some(AnyModel::Tree(model)) => {
                (steps::described(model, &self.recording, player), Vec::new())
            }
            Some(model) => (Vec::new(), contexts::followed(model, &self.recording, player)),
            None => Default::default(),
        };
        json!({
            "file": self.file,
            "game": header.game,
            "map": header.map,
            "players": header.players,
            "player": player,
            "start": ticks[0].time,
            "end": ticks[ticks.len() - 1].time,
            "scenery": scenery::of(project, &self.recording, player),
            "steps": steps,
            "stretches": stretches,
            "warnings": all_described(&self.warnings),
        })
    }

    /// Some seconds from the last tick that is not after this time. The first sets the whole scene.
    pub fn clip(&self, time: Seconds) -> Vec<Tick> {
        let ticks = &self.recording.ticks;
        let first = ticks.partition_point(|tick| tick.time.reached_by(time)).saturating_sub(1);
        // One more, so that there is always something to move toward.
        let last = ticks.partition_point(|tick| tick.time <= time + CLIP).min(ticks.len() - 1);
        self.recording.excerpt(first..=last.max(first)).ticks
    }
}
