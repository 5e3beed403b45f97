use std::path::Path;

use playalike_scene::{CompactSort, EntityId, Folder, Level, Problem, Seconds, Symbol};
use playalike_tree::movement::Ground;
use playalike_tree::{Dials, LeafType};

use crate::{Agent, AnyModel, Error, saved};

/// A behavior with what it has learned. Clones share it, across threads too.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) AnyModel);

impl Model {
    /// Opens a model's folder. A tree's file, or a `.toml` file of contexts, opens as a model that
    /// has learned nothing and plays as written.
    pub fn open(path: impl AsRef<Path>, custom_leaves: &[LeafType]) -> Result<Self, Error> {
        AnyModel::open(path.as_ref(), custom_leaves).map(Self).map_err(Error)
    }

    /// Loads the files of a model's folder, each given by its name and contents. Without
    /// `model.json`, the `contexts.toml` or else the `tree.xml` plays as written.
    pub fn from_bytes(files: &[(&str, &[u8])], custom_leaves: &[LeafType]) -> Result<Self, Error> {
        AnyModel::load(Folder::Memory(files), custom_leaves).map(Self).map_err(Error)
    }

    /// What an edit to the behavior has left without learned numbers, and the reverse.
    pub fn warnings(&self) -> &[Problem] {
        self.0.warnings()
    }

    /// The routines that its agents may ask of the game, so that a game can check that it has them.
    pub fn routines(&self) -> Vec<Symbol> {
        let routines = self.0.contexts().iter().flat_map(|model| model.behavior.routines());
        let mut names = Vec::from_iter(routines.map(|(name, _)| name));
        names.compact_sort();
        names.dedup();
        names
    }

    /// Whether its agents use a tree's learned movement on this level. Movement is learned apart for
    /// grids and for open ground. Where there is none, or a dial turns it off, they ask for the game's routes.
    pub fn has_movement_on(&self, level: &Level) -> bool {
        self.0.tree().is_some_and(|model| model.has_movement_on(Ground::of(&level.terrain)))
    }

    /// A new agent that plays `entity`. Give each agent its own seed, by which it draws a persona.
    pub fn agent(&self, entity: EntityId, seed: u64) -> Agent {
        Agent::new(&self.0, entity, seed)
    }

    /// The time between the decisions of its agents in a [`Crowd`](crate::Crowd): the shortest that its
    /// tree and its contexts name, or else a tenth of a second.
    pub fn decision_interval(&self) -> Seconds {
        self.0.decision_interval()
    }

    /// The agent that [`Agent::save`] saved, which goes on exactly as that one would have, in the
    /// middle of an action too. It must be this model's, though the dials may differ.
    pub fn restore(&self, saved: &[u8]) -> Result<Agent, Error> {
        saved::decode(&self.0, saved)
    }

    /// The dials that it plays by: at first, those that are saved with it.
    pub fn dials(&self) -> Dials {
        self.0.dials().clone()
    }

    /// The same model with other dials, if they all fit it.
    pub fn tuned(&self, dials: Dials) -> Result<Self, Error> {
        self.0.tuned(dials, "dials".as_ref()).map(Self).map_err(Error)
    }

    /// The names of its modifiers, for [`Dials::modifiers`].
    pub fn modifiers(&self) -> Vec<String> {
        let Some(model) = self.0.tree() else { return Vec::new() };
        model.tree.sites().map(|(site, _)| model.entry(site).name()).collect()
    }

    /// The names of its networks' tendencies and biases, for [`Dials::controls`].
    pub fn control_dials(&self) -> Vec<String> {
        self.0.control_dials()
    }

    /// The names of the players whose personas it has, for [`Dials::like`].
    pub fn players(&self) -> &[String] {
        match &self.0 {
            AnyModel::Tree(model) => &model.players,
            AnyModel::Contexts(model) => &model.players,
        }
    }
}

#[doc(hidden)]
impl Model {
    pub fn any(&self) -> &AnyModel {
        &self.0
    }
}

#[doc(hidden)]
impl<T: Into<AnyModel>> From<T> for Model {
    fn from(model: T) -> Self {
        Self(model.into())
    }
}
