use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::Grid;
use crate::navigator::Router;
use crate::{NavMesh, Navigator, Point, Pose, Route, Scene, Symbol, Walls};

/// The shape of the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Terrain {
    /// No walls: every route is a straight line.
    Open,
    /// Square cells, walked with four keys.
    Grid(Grid),
    /// Open ground with solid polygons, which routes go around.
    Walls(Walls),
    /// A navigation mesh, with floors above floors, links and doors.
    Mesh(NavMesh),
}

/// What stays the same through a match: the map, and how far a player reaches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The map's name. A model may learn what players prefer on each map.
    pub map: Symbol,
    /// The ground.
    pub terrain: Terrain,
    /// How near a target must be to count as in range, in the game's units. A grid ignores it.
    pub reach: f32,
    router: Option<Router>,
}

impl Level {
    /// A level on this terrain.
    pub fn new(map: Symbol, terrain: Terrain, reach: f32) -> Self {
        Self { map, terrain, reach, router: None }
    }

    /// Lets the game's own pathfinding give the route from one point to another, in place of the
    /// terrain's. Recordings still hold the terrain, and are learned from by its routes.
    pub fn set_router(
        &mut self,
        router: impl Fn(Point, Point) -> Option<Route> + Send + Sync + 'static,
    ) {
        self.router = Some(Router(Arc::new(router)));
    }

    /// Its routes, with the doors as they are in this scene. Without one, all are open.
    #[inline]
    pub fn navigator<'a>(&'a self, scene: impl Into<Option<&'a Scene>>) -> Navigator<'a> {
        Navigator {
            terrain: &self.terrain,
            router: self.router.as_ref(),
            reach: self.reach,
            scene: scene.into(),
        }
    }

    /// [`Navigator::path`], for a level without doors.
    #[inline]
    pub fn path(&self, from: Pose, to: Point) -> f32 {
        self.navigator(None).path(from, to)
    }

    /// [`Navigator::step_toward`], for a level without doors.
    pub fn step_toward(&self, from: Pose, to: Point, distance: f32) -> Pose {
        self.navigator(None).step_toward(from, to, distance)
    }

    #[doc(hidden)]
    pub fn has_router(&self) -> bool {
        self.router.is_some()
    }

    /// The longest route that still counts as in range.
    pub fn range(&self) -> f32 {
        if let Terrain::Grid(_) = self.terrain { 0.0 } else { self.reach }
    }
}
