//! Who is at a bot's controls: a learned model, or a script.

mod habits;
mod learned;
mod skills;
mod style;
mod synthetic;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use playalike_scene::{Scene, Symbol};

use crate::Keys;
use crate::map::Map;
use crate::navigation::{Graph, Trail};
use crate::senses::{Body, Senses};
pub use learned::{LearnedPlayer, ROUTINES};
pub use style::Style;
pub use synthetic::Synthetic;

/// What a living player has to go by in one frame.
#[derive(Clone, Copy)]
pub struct Perception<'a> {
    pub senses: &'a Senses,
    pub body: &'a Body,
    pub scene: &'a Scene,
}

pub trait Controller: Send {
    fn enter(&mut self, name: &str, map: &Map);

    /// Starts a new life.
    fn respawn(&mut self);

    /// What to press until the next frame.
    fn think(&mut self, perception: Perception<'_>) -> Keys;

    fn context(&self) -> Option<Symbol> {
        None
    }
}

/// Graphs for any map, made once for all the bots that had one teacher, or none.
#[derive(Debug, Default)]
pub struct NavGraphCache {
    trails: BTreeMap<String, Trail>,
    graphs: Mutex<BTreeMap<String, Arc<Graph>>>,
}

impl NavGraphCache {
    pub fn new(trails: BTreeMap<String, Trail>) -> Self {
        Self { trails, graphs: Mutex::default() }
    }

    pub fn graph(&self, name: &str, map: &Map) -> Arc<Graph> {
        let mut graphs = self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let survey = || Graph::new(map, self.trails.get(name)).into();
        graphs.entry(name.into()).or_insert_with(survey).clone()
    }
}
