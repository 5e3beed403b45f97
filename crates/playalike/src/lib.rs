//! Game agents that play like the people they watched.
//!
//! The `playalike` command learns a [`Model`] from a designer's behavior tree and recordings of
//! players. This crate runs that model inside a game. The game has three duties:
//!
//! - keep a [`Scene`] up to date, with the kinds and attributes that its recordings use;
//! - carry out each [`Intent`] as it would a player's input;
//! - tell the agent on the next tick how that went, as an [`Outcome`].
//!
//! An agent reads no clock and no file, and the same seed gives the same play.
//!
//! ```
//! use playalike::{Entity, EntityId, Level, Model, Movement, Outcome, Point, Pose, Scene, Seconds, Terrain};
//!
//! // 1. Load a model. `Model::open` reads the folder that `playalike learn` wrote.
//! let tree = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
//!     <Scan kinds="coin" into="{coins}"/>
//!     <SetFromList list="{coins}" into="{coin}"/>
//!     <MoveTo target="{coin}"/>
//!     <Act verb="collect" target="{coin}"/>
//! </Sequence></BehaviorTree></root>"#;
//! let model = Model::from_bytes(tree.as_bytes(), None, &[])?;
//!
//! // 2. Describe the world.
//! let level = Level::new("meadow".into(), Terrain::Open, 1.0);
//! let at = |x| Pose { position: Point::new(x, 0.0), ..Pose::default() };
//! let (hero, coin) = (EntityId(0), EntityId(1));
//! let mut scene = Scene::default();
//! scene.insert(Entity::new(hero, "hero".into(), at(0.0)));
//! scene.insert(Entity::new(coin, "coin".into(), at(5.0)));
//!
//! // 3. Tick an agent on every frame, and do what it asks.
//! let mut agent = model.agent(hero, 7);
//! let intent = agent.tick(&level, &scene, Seconds(0.1), Outcome::Done);
//! assert!(matches!(intent.movement, Movement::Toward { point, .. } if point.x == 5.0));
//!
//! scene.insert(Entity::new(hero, "hero".into(), at(4.5)));
//! let intent = agent.tick(&level, &scene, Seconds(0.1), Outcome::Done);
//! assert_eq!(intent.order.and_then(|order| order.target), Some(coin));
//! # Ok::<(), playalike::Error>(())
//! ```

#![warn(missing_docs)]

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use playalike_scene::View;
pub use playalike_scene::grid::{Grid, GridError};
pub use playalike_scene::{
    Attributes, Degrees, Entity, EntityId, Level, Point, Pose, Problem, Scene, Seconds, Symbol,
    Terrain, Value,
};
use playalike_tree::{Input, MODEL_FILE, Numbers, TREE_FILE, Tree};
pub use playalike_tree::{Intent, Leaf, LeafType, Movement, Order, Outcome, Status, Turn};

/// Why a model could not be loaded.
#[derive(Clone, Debug)]
pub struct Error(Vec<Problem>);

impl Error {
    /// Everything that is wrong, each with its file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n").fmt(formatter)
    }
}

impl std::error::Error for Error {}

/// A behavior with what it has learned. Clones share it, across threads too.
#[derive(Clone, Debug)]
pub struct Model(Arc<playalike_tree::Model>);

impl Model {
    /// Opens a model's folder. A tree's file opens as a model that plays exactly as written.
    pub fn open(path: impl AsRef<Path>, custom_leaves: &[LeafType]) -> Result<Self, Error> {
        playalike_tree::Model::open(path.as_ref(), custom_leaves).map(Self::from).map_err(Error)
    }

    /// Loads the contents of a model's `tree.xml` and, if it has learned, its `model.json`.
    pub fn from_bytes(
        tree: &[u8],
        numbers: Option<&[u8]>,
        custom_leaves: &[LeafType],
    ) -> Result<Self, Error> {
        let tree = Tree::read(Path::new(TREE_FILE), tree, custom_leaves).map_err(Error)?;
        let numbers = numbers.map(|bytes| Numbers::read(Path::new(MODEL_FILE), bytes)).transpose();
        Ok(playalike_tree::Model::new(&tree, numbers.map_err(|problem| Error(vec![problem]))?)
            .into())
    }

    /// The modifiers that an edit to the tree has left without numbers, and the reverse.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// A new agent that plays `entity`. Give each agent its own seed.
    pub fn agent(&self, entity: EntityId, seed: u64) -> Agent {
        Agent { model: self.clone(), entity, state: self.0.new_agent(seed) }
    }
}

#[doc(hidden)]
impl From<playalike_tree::Model> for Model {
    fn from(model: playalike_tree::Model) -> Self {
        Self(Arc::new(model))
    }
}

/// One player's worth of state. A clone is a snapshot, and goes on exactly as the original does.
#[derive(Clone)]
pub struct Agent {
    model: Model,
    entity: EntityId,
    state: Box<[u8]>,
}

impl Agent {
    /// The entity that it plays.
    pub fn entity(&self) -> EntityId {
        self.entity
    }

    /// Decides what to do, given the time since the last tick and how the last intent went.
    ///
    /// While its entity is not in the scene, the agent asks for nothing and its state stands still.
    /// For a character that respawns, make a new agent.
    pub fn tick(
        &mut self,
        level: &Level,
        scene: &Scene,
        elapsed: Seconds,
        outcome: Outcome,
    ) -> Intent {
        let Some(view) = View::of(self.entity, level, scene) else { return Intent::default() };
        // One bad frame time must not stop the agent's clock for good.
        let elapsed = Seconds(if elapsed.0.is_finite() { elapsed.0.max(0.0) } else { 0.0 });
        self.model.0.tick(&mut self.state, Input { view, elapsed, outcome })
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Agent").field("entity", &self.entity).finish_non_exhaustive()
    }
}
