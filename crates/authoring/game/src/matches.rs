//! A match under way, and the data that goes in and out of it.

use playalike_agent::{Error, Intent, Outcome};
use playalike_scene::recording::{Action, Controls, Event, Tick};
use playalike_scene::{EntityId, Level, Scene, Seconds, Symbol, Value};

use crate::Habits;

/// One match of a [`Game`](crate::Game).
pub trait Match: Send {
    /// Its map.
    fn level(&self) -> &Level;

    /// The world as it is now.
    fn scene(&self) -> &Scene;

    /// The game time that one step takes.
    fn interval(&self) -> Seconds;

    /// Adds a player, unless the match is full.
    fn join(&mut self) -> Option<Seat>;

    /// Carries out the agents' inputs, and plays one tick.
    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error>;

    /// Whether it has come to an end by its own rules.
    fn is_over(&self) -> bool {
        false
    }

    /// For each player or team, a number for each of the game's [outcomes](crate::GameSpec::outcomes).
    /// Recordings carry them if there is one row for all, or one for each player in the order of joining.
    fn outcomes(&self) -> Vec<Vec<f64>> {
        Vec::new()
    }

    /// Adds a player in one of the game's `areas`.
    #[doc(hidden)]
    fn join_in(&mut self, _area: usize) -> Option<Seat> {
        self.join()
    }

    #[doc(hidden)]
    fn leave(&mut self, _player: EntityId) {}

    /// A key or a click of a person in the studio. It counts on the steps that have no input for them.
    #[doc(hidden)]
    fn user_input(&mut self, _: EntityId, _: serde_json::Value) -> serde_json::Result<()> {
        Ok(())
    }

    /// What the studio tells a player, or somebody who watches them.
    #[doc(hidden)]
    fn display(&self, _player: Option<EntityId>) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// Takes in the tick just played, and the scene in which it began.
    #[doc(hidden)]
    fn count_habits(&mut self, _scene: &Scene, _tick: &Tick) {}

    #[doc(hidden)]
    fn habits(&self) -> Option<Habits> {
        None
    }

    /// The keys that were pressed, as a table with a header that the game's import reads.
    #[doc(hidden)]
    fn keys(&self, _number: u16) -> String {
        String::new()
    }
}

/// How to start a match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// An index into the game's [maps](crate::GameSpec::maps).
    pub map: usize,
    /// The same seed and inputs must give the same match.
    pub seed: u64,
    /// Ticks a second, for a game that can tick at any rate.
    pub rate: Option<u16>,
}

/// A player's place in a match.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// The entity that they play.
    pub entity: EntityId,
    /// The seed of an agent in this place. Draw it from the match's seed, anew for each player.
    pub seed: u64,
    /// A teammate who has joined already, whose agent then gets a [partner](playalike_agent::Agent::partner).
    pub partner: Option<EntityId>,
}

/// What one agent asks for on one tick.
#[derive(Clone, Debug)]
pub struct Input {
    /// The entity that it plays.
    pub entity: EntityId,
    /// What its tree or script wants.
    pub intent: Intent,
    /// The keys and axes that its networks are working.
    pub controls: Vec<(Symbol, Value)>,
}

/// What happened in one tick, besides the changes to the scene.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The actions that began, in the scene as it was before the step.
    pub actions: Vec<Action>,
    /// The keys and axes that changed.
    pub controls: Vec<Controls>,
    /// Anything else that is worth recording.
    pub events: Vec<Event>,
    /// One for each input, in their order. An input without one counts as carried out.
    pub feedback: Vec<Feedback>,
}

/// What an agent is told of its input.
#[derive(Clone, Debug, Default)]
pub struct Feedback {
    /// How its intent went.
    pub outcome: Outcome,
    /// What the game [pressed](playalike_agent::Agent::pressed) for it.
    pub pressed: Vec<(Symbol, Value)>,
}
