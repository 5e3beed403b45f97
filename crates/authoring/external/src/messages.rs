//! The lines that go to a game and come back.

use playalike_agent::Outcome;
use playalike_scene::recording::{Action, Changes, Controls, Event, Outcomes};
use playalike_scene::{EntityId, Seconds, Symbol, Terrain};
use serde::{Deserialize, Serialize};

use crate::input_message::InputMessage;

pub const MAX_LINE_MEGABYTES: u64 = 64;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Reset {
        map: Symbol,
        players: usize,
        /// 31 bits, which every language's JSON and generator can take.
        seed: u32,
        /// All 64 bits, in decimal.
        #[serde(default)]
        long_seed: Option<String>,
    },
    Step {
        /// The time when the step is over.
        t: Seconds,
        #[serde(default)]
        inputs: Vec<InputMessage>,
    },
}

/// The match as it begins.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResetReply {
    /// A game that builds all its replies alike may give it.
    #[serde(default)]
    pub t: Seconds,
    pub players: Vec<EntityId>,
    pub terrain: Option<Terrain>,
    pub set: Changes,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcomes>,
}

/// What began in a step, and how the scene is at its end.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepReply {
    pub t: Seconds,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Controls>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub remove: Box<[EntityId]>,
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    pub set: Changes,
    /// Whether `set` is the whole scene, so that whatever it lacks is gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
    /// The players whose action goes on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub running: Vec<EntityId>,
    /// The players whose intent was refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<EntityId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcomes>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub over: bool,
}

/// The `t` after so many steps, rounded as a recording's is.
pub fn time_after(steps: u64, interval: Seconds) -> Seconds {
    Seconds((steps as f64 * interval.0 * 1e6).round() / 1e6)
}

impl StepReply {
    pub fn outcome_of_intent(&self, player: EntityId) -> Outcome {
        if self.failed.contains(&player) {
            Outcome::Failed
        } else if self.running.contains(&player) {
            Outcome::Running
        } else {
            Outcome::Done
        }
    }
}
