//! Scenes, recordings, expressions and terrain.
//!
//! This crate is internal to Playalike and may change in any release. Games use `playalike`.

mod bits;
mod checksum;
pub mod expr;
mod folder;
pub mod grid;
mod level;
mod mesh;
mod navigator;
mod problem;
mod random;
pub mod recording;
mod scene;
mod sorting;
mod spatial_index;
mod symbol;
pub mod text;
mod totals;
mod units;
mod value;
mod view;
mod walls;

pub use bits::set_bits;
pub use checksum::CRC32;
pub use folder::Folder;
pub use level::{Level, Terrain};
#[doc(hidden)]
pub use mesh::MAX_MESH_TRIANGLES;
pub use mesh::{Door, Link, MeshError, NavMesh};
pub use navigator::{Navigator, Route};
pub use problem::{Problem, nearest_name};
pub use random::Random;
pub use scene::{Entity, Scene};
pub use sorting::CompactSort;
pub use symbol::Symbol;
pub use units::{Degrees, EntityId, Point, Pose, Seconds};
pub use value::{Attributes, Value};
pub use view::View;
#[doc(hidden)]
pub use walls::MAX_WALL_POINTS;
pub use walls::{Walls, WallsError};
