//! The recording format, which `docs/reference/recordings.md` describes: a header line, then a line a tick.

mod changes;
mod episodes;
mod outcomes;
pub mod packed;
mod playback;
mod read;
mod source;
mod teachers;
mod validator;
mod vocabulary;
mod write;

use serde::{Deserialize, Serialize};

pub use episodes::Episode;
pub use outcomes::{DURATION, Outcomes, WON};
pub use packed::{Changes, PackedChange};
pub use playback::Playback;
pub use read::is_recording;
pub use source::{BatchVisitor, RecordingSource};
pub use teachers::Teachers;
pub use validator::{MAX_DURATION, MAX_MEGABYTES, TickValidator};
pub use vocabulary::{Mention, NameRole, Vocabulary};
pub use write::Writer;

use crate::{Attributes, Degrees, EntityId, Point, Problem, Seconds, Symbol, Terrain};

/// The newest version of the format.
pub const VERSION: u32 = 2;

/// One match. Reading checks that time rises and that every id refers to an entity in the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    /// What messages and reports call it: the file's path.
    pub name: String,
    pub header: Header,
    pub ticks: Vec<Tick>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    #[serde(rename = "playalike_recording", deserialize_with = "crate::units::whole_number")]
    pub version: u32,
    pub game: Symbol,
    pub map: Symbol,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<Terrain>,
    /// A player's top speed: units a second or, on a grid, keys a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    /// How near a player must be to act, in the game's units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<f32>,
    pub players: Vec<Player>,
    /// Whatever else the game wants kept, such as a build number or a credit.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub notes: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    pub entity: EntityId,
    pub name: String,
    /// Players who must stay on one side of any split. Without it, the player stands alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub source: Source,
}

impl Header {
    /// That says nothing of the terrain, nor of how players move on it.
    pub fn new(game: Symbol, map: Symbol, players: Vec<Player>) -> Self {
        let (terrain, speed, reach, notes) = Default::default();
        Self { version: VERSION, game, map, terrain, speed, reach, players, notes }
    }

    /// With no players yet.
    pub fn of_level(game: Symbol, level: &crate::Level, speed: f32) -> Self {
        let (terrain, speed, reach) = (Some(level.terrain.clone()), Some(speed), Some(level.reach));
        Self { terrain, speed, reach, ..Self::new(game, level.map, Vec::new()) }
    }
}

impl Player {
    pub fn group(&self) -> &str {
        self.group.as_deref().unwrap_or(&self.name)
    }
}

/// Who was at the controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// A human player.
    #[default]
    Person,
    /// A scripted one, which reports call synthetic.
    Script,
    /// A learned one, which is synthetic too.
    Agent,
}

/// How the scene changed since the last tick, and then what the players did in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tick {
    #[serde(rename = "t")]
    pub time: Seconds,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub remove: Box<[EntityId]>,
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    pub set: Changes,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub actions: Box<[Action]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub controls: Box<[Controls]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub events: Box<[Event]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub outcomes: Box<[Outcomes]>,
}

/// A new entity, or what is new about an old one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub id: EntityId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Symbol>,
    #[serde(rename = "pos", skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<Degrees>,
    #[serde(rename = "attrs", default, skip_serializing_if = "Attributes::is_empty")]
    pub attributes: Attributes,
}

/// Something done to the world, other than moving. Its effects show on a later tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub actor: EntityId,
    pub verb: Symbol,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<EntityId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    pub args: Attributes,
    /// When it ended, if it took time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Ending>,
}

impl Action {
    pub fn new(actor: EntityId, verb: Symbol, target: Option<EntityId>) -> Self {
        let args = Attributes::default();
        Self { actor, verb, target, point: None, args, end: None, outcome: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Done,
    Failed,
}

/// Keys and axes that changed. Each holds until it is given again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Controls {
    pub actor: EntityId,
    pub values: Attributes,
}

/// Something that happened and is no player's action, such as scoring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub name: Symbol,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<EntityId>,
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    pub args: Attributes,
}

impl Tick {
    /// About how much memory it takes in a recording.
    pub fn weight(&self) -> usize {
        /// What an allocator keeps beside each block.
        const OVERHEAD: usize = 16;
        let block = |bytes: usize| if bytes == 0 { 0 } else { bytes + OVERHEAD };
        let Self { remove, set, actions, controls, events, outcomes, .. } = self;
        let lists = [
            size_of_val(&**remove),
            size_of_val(set.words()),
            size_of_val(&**actions),
            size_of_val(&**controls),
            size_of_val(&**events),
            size_of_val(&**outcomes),
        ];
        let values = (actions.iter().map(|action| &action.args))
            .chain(controls.iter().chain(outcomes).map(|controls| &controls.values))
            .chain(events.iter().map(|event| &event.args));
        size_of::<Self>()
            + lists.into_iter().chain(values.map(Attributes::bytes)).map(block).sum::<usize>()
    }
}

impl Recording {
    /// A fault of the whole recording.
    pub fn problem(&self, cause: impl ToString) -> Problem {
        Problem::new(self.name.as_ref(), cause)
    }

    /// About how much memory its ticks take.
    pub fn weight(&self) -> usize {
        self.ticks.iter().map(Tick::weight).sum()
    }

    pub fn is_player(&self, entity: EntityId) -> bool {
        self.header.players.iter().any(|player| player.entity == entity)
    }

    pub fn players_actions(&self) -> impl Iterator<Item = &Action> {
        self.ticks.iter().flat_map(|tick| &tick.actions).filter(|it| self.is_player(it.actor))
    }

    pub fn action_count(&self) -> usize {
        self.players_actions().count()
    }

    pub fn controls_of(&self, actor: EntityId) -> impl Iterator<Item = &Controls> {
        self.ticks.iter().flat_map(|tick| &tick.controls).filter(move |it| it.actor == actor)
    }

    /// The seconds from each tick to the next.
    pub fn gaps(&self) -> impl Iterator<Item = f64> {
        self.ticks.windows(2).map(|pair| (pair[1].time - pair[0].time).0)
    }

    pub fn duration(&self) -> Seconds {
        let ends = self.ticks.first().zip(self.ticks.last());
        ends.map_or(Seconds(0.0), |(first, last)| last.time - first.time)
    }
}
