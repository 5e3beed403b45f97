//! Game agents that play like the people they watched.
//!
//! The `playalike` command learns a [`Model`] from a designer's behavior tree or contexts, and
//! recordings of players. This crate runs that model inside a game. The game has three duties:
//!
//! - keep a [`Scene`] up to date, with the kinds and attributes that its recordings use;
//! - carry out each [`Intent`], and any [controls](Agent::controls), as it would a player's input;
//! - tell the agent on the next tick how that went, as an [`Outcome`].
//!
//! A [`Crowd`] ticks thousands of agents in one call. A [`Recorder`] writes those recordings from the same scene. An agent reads no clock and no file, and the same seed gives the same play.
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
//! let model = Model::from_bytes(&[("tree.xml", tree.as_bytes())], &[])?;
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
//!
//! With the feature `learn`, the module `learning` also imports logs, learns models and judges them.
//!
//! Only what these pages show is kept from release to release. Hidden items are not, and nor are
//! serde's traits, which serve Playalike's own files.

pub use playalike_agent::{
    Agent, Args, Attributes, ContextChange, Crowd, Degrees, Dial, Dials, Door, Entity, EntityId,
    Error, Grid, GridError, Intent, Leaf, LeafType, Level, Link, Member, MeshError, Model,
    Movement, NavMesh, Navigator, Order, Outcome, Point, Pose, Problem, Recorder, Route, Scene,
    Seconds, SelfCheck, Source, Status, Symbol, Terrain, Turn, Value, Walls, WallsError,
};

#[cfg(feature = "learn")]
pub mod learning;
