//! A navigation mesh: floors that may lie above one another, with links and doors.
//!
//! Lengths on a floor are measured on the ground, and a shortest route bends only at the floor's corners.

mod bounds_grid;
mod floor;
mod joining;
mod plane;
mod routes;
mod sight;

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Degrees, EntityId, Point, Route, Scene, Symbol, Value};
use floor::Floor;
use routes::Routes;

pub const MAX_MESH_TRIANGLES: usize = 100_000;
/// Of each.
const MAX_LINKS_AND_DOORS: usize = 10_000;

/// Why some polygons are no navigation mesh.
#[derive(Clone, Debug)]
pub struct MeshError(String);

impl fmt::Display for MeshError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for MeshError {}

/// A way from one place on a mesh to another that is not walked, such as a jump or a ladder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// Where it starts.
    pub from: Point,
    /// Where it ends.
    pub to: Point,
    /// Whether there is no way back, as from a drop.
    #[serde(default)]
    pub one_way: bool,
}

/// A line across a floor, which blocks the way while its entity's attribute `open` is false or 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    /// The entity that tells whether it is open. While that is not in the scene, it is.
    pub entity: EntityId,
    /// One side of the doorway.
    pub from: Point,
    /// The other side.
    pub to: Point,
}

/// The floors on which players can walk. Clones share their routes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Shape", into = "Shape")]
pub struct NavMesh {
    shape: Arc<Shape>,
    routes: Arc<OnceLock<Routes>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    vertices: Vec<Point>,
    polygons: Vec<Vec<u32>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<Link>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    doors: Vec<Door>,
}

/// Which doors block the way to one target. One never blocks the way to itself.
#[derive(Clone, Copy)]
struct Doors<'a> {
    all: &'a [Door],
    scene: Option<&'a Scene>,
    target: Option<Point>,
}

impl Doors<'_> {
    fn is_shut(&self, index: u32) -> bool {
        static OPEN: OnceLock<Symbol> = OnceLock::new();
        let entity = self.scene.and_then(|scene| scene.get(self.all[index as usize].entity));
        entity.filter(|it| Some(it.pose.position) != self.target).is_some_and(|it| {
            let open = it.attributes.get(*OPEN.get_or_init(|| "open".into()));
            open == Value::Flag(false) || open == Value::Number(0.0)
        })
    }
}

impl NavMesh {
    /// Each polygon is convex, and lists places in `vertices` in order, either way around. Polygons are
    /// joined where their edges touch.
    ///
    /// It prepares for routes, so make a mesh while a level loads.
    pub fn new(
        vertices: Vec<Point>,
        polygons: Vec<Vec<u32>>,
        links: Vec<Link>,
        doors: Vec<Door>,
    ) -> Result<Self, MeshError> {
        Self::try_from(Shape { vertices, polygons, links, doors }).inspect(|mesh| _ = mesh.routes())
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(Floor::new(&self.shape), &self.shape))
    }

    fn doors_in<'a>(&'a self, scene: Option<&'a Scene>, target: Option<Point>) -> Doors<'a> {
        Doors { all: &self.shape.doors, scene, target }
    }

    pub(crate) fn route(
        &self,
        [from, to]: [Point; 2],
        reach: f32,
        scene: Option<&Scene>,
    ) -> Option<Route> {
        self.routes().route([from, to], reach, self.doors_in(scene, Some(to)))
    }

    /// The point on the floor that a straight walk to above or below `to` ends at.
    pub(crate) fn floor_toward(&self, from: Point, to: Point) -> Point {
        let floor = &self.routes().floor;
        let end = floor.trace(floor.locate(from), to, self.doors_in(None, None)).triangle;
        Point { z: floor.nearest_in(end, to).z, ..to }
    }

    pub(crate) fn clearance(&self, from: Point, direction: Degrees, scene: Option<&Scene>) -> f32 {
        let floor = &self.routes().floor;
        let (start, far) = (floor.locate(from), 2.0 * floor.extent);
        far * floor
            .trace(start, start.point + direction.unit_vector() * far, self.doors_in(scene, None))
            .share
    }
}

#[doc(hidden)]
impl NavMesh {
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Point>> {
        let Shape { vertices, polygons, .. } = &*self.shape;
        polygons.iter().map(|polygon| polygon.iter().map(|&it| vertices[it as usize]).collect())
    }

    pub fn links(&self) -> &[Link] {
        &self.shape.links
    }

    pub fn doors(&self) -> &[Door] {
        &self.shape.doors
    }

    /// The longer side of its bounds on the ground.
    pub fn extent(&self) -> f32 {
        self.routes().floor.extent
    }

    /// The nearest point of the floor that this one belongs to.
    pub fn floor_at(&self, point: Point) -> Point {
        self.routes().floor.locate(point).point
    }

    pub fn rearranged(&self, moved: impl Fn(Point) -> Point) -> Self {
        let mut shape = Shape::clone(&self.shape);
        let links = shape.links.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
        let doors = shape.doors.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
        shape
            .vertices
            .iter_mut()
            .chain(links)
            .chain(doors)
            .for_each(|point| *point = moved(*point));
        Self { shape: shape.into(), routes: Arc::default() }
    }
}

impl PartialEq for NavMesh {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

/// A reader may never need a route, so this only checks.
impl TryFrom<Shape> for NavMesh {
    type Error = MeshError;

    fn try_from(shape: Shape) -> Result<Self, MeshError> {
        /// Beyond this, the square of a length is no finite number.
        const FARTHEST: f32 = 1e15;
        let Shape { vertices, polygons, links, doors } = &shape;
        let fault = |cause: String| Err(MeshError(cause));
        if polygons.iter().map(|it| it.len().saturating_sub(2)).sum::<usize>() > MAX_MESH_TRIANGLES
        {
            return fault(format!("the mesh is over the limit of {MAX_MESH_TRIANGLES} triangles"));
        }
        if links.len().max(doors.len()) > MAX_LINKS_AND_DOORS {
            return fault(format!(
                "the mesh is over the limit of {MAX_LINKS_AND_DOORS} links or doors"
            ));
        }
        let ends = links
            .iter()
            .flat_map(|it| [&it.from, &it.to])
            .chain(doors.iter().flat_map(|it| [&it.from, &it.to]));
        if !vertices.iter().chain(ends).all(|it| it.distance(Point::default()) < FARTHEST) {
            return fault("a coordinate of the mesh is too large, or is no number".into());
        }
        let mut has_area = false;
        for (polygon, number) in polygons.iter().zip(1..) {
            if polygon.len() < 3 || polygon.iter().any(|&it| it as usize >= vertices.len()) {
                let count = vertices.len();
                return fault(format!(
                    "polygon {number} must list three or more of the {count} vertices, counted from 0"
                ));
            }
            let turns =
                joining::fan(polygon).map(|it| plane::turn_of(it.map(|it| vertices[it as usize])));
            let (is_left, is_right) = turns
                .fold((false, false), |(left, right), turn| (left || turn > 0, right || turn < 0));
            if is_left && is_right {
                return fault(format!("polygon {number} is not convex"));
            }
            has_area |= is_left || is_right;
        }
        match has_area {
            true => Ok(Self { shape: shape.into(), routes: Arc::default() }),
            false => fault(
                "no polygon of the mesh covers any ground; x and y span the ground, and z is up"
                    .into(),
            ),
        }
    }
}

impl From<NavMesh> for Shape {
    fn from(mesh: NavMesh) -> Self {
        Arc::unwrap_or_clone(mesh.shape)
    }
}
