//! A world's ground, and the routes on it.

use std::ffi::{c_char, c_void};

use playalike::{Door, Grid, Link, NavMesh, Point, Route, Terrain, Walls};

use crate::handles::change;
use crate::pointers::{items, text};
use crate::result::{Fallible, Fault, PlayalikeResult, guard};
use crate::values::{self, PlayalikeEntity, PlayalikePoint};
use crate::world::{PlayalikeWorld, World};

/// A way from one place on a mesh to another that is not walked, such as a jump or a ladder.
#[repr(C)]
pub struct PlayalikeLink {
    pub from: PlayalikePoint,
    pub to: PlayalikePoint,
    /// 1 if there is no way back.
    pub one_way: u32,
}

/// A line across a floor, which blocks the way while the attribute "open" of its entity is false or 0.
#[repr(C)]
pub struct PlayalikeDoor {
    pub from: PlayalikePoint,
    pub to: PlayalikePoint,
    pub entity: PlayalikeEntity,
}

/// A navigation mesh. Its triangles are joined where their edges touch.
#[repr(C)]
pub struct PlayalikeMesh {
    pub vertices: *const PlayalikePoint,
    pub vertex_count: usize,
    /// Three places among the vertices for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
    pub links: *const PlayalikeLink,
    pub link_count: usize,
    pub doors: *const PlayalikeDoor,
    pub door_count: usize,
}

/// Gives the length of the shortest route and writes where it first bends or ends, or gives a negative number if there is none.
/// It is called on the threads that tick, may not change the world, and must return.
pub type PlayalikeRouter = Option<
    unsafe extern "C" fn(
        from: *const PlayalikePoint,
        to: *const PlayalikePoint,
        next: *mut PlayalikePoint,
        user: *mut c_void,
    ) -> f32,
>;

fn set_terrain(world: PlayalikeWorld, terrain: Terrain) -> Fallible {
    change(world, |world: &mut World| {
        world.level.terrain = terrain;
        Ok(())
    })
}

/// Gives the ground solid polygons. `corners` holds those of all `count` walls in a row, and `sizes` how many each has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_set_walls(
    world: PlayalikeWorld,
    corners: *const PlayalikePoint,
    sizes: *const u32,
    count: usize,
) -> PlayalikeResult {
    guard(|| {
        // SAFETY: the caller's pointers are null or valid.
        let sizes = unsafe { items(sizes, count, "sizes") }?;
        let total = sizes.iter().fold(0usize, |total, &size| total.saturating_add(size as usize));
        // SAFETY: as above.
        let mut corners = unsafe { items(corners, total, "corners") }?.iter();
        let polygons = sizes.iter().map(|&size| {
            corners.by_ref().take(size as usize).map(|corner| corner.checked()).collect()
        });
        let walls = Walls::new(polygons.collect::<Fallible<_>>()?).map_err(Fault::argument)?;
        set_terrain(world, Terrain::Walls(walls))
    })
}

/// Makes the ground a grid, from rows of '.' for floor and '#' for anything else, each ended by '\n'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_set_grid(
    world: PlayalikeWorld,
    rows: *const c_char,
) -> PlayalikeResult {
    guard(|| {
        // SAFETY: the caller's pointer is null or valid.
        let rows = Vec::from_iter(unsafe { text(rows, "rows") }?.lines());
        set_terrain(world, Terrain::Grid(Grid::from_rows(&rows).map_err(Fault::argument)?))
    })
}

/// Makes the ground a navigation mesh, which it copies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_set_mesh(
    world: PlayalikeWorld,
    mesh: *const PlayalikeMesh,
) -> PlayalikeResult {
    guard(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (vertices, indices, links, doors) = unsafe {
            let mesh = &items(mesh, 1, "mesh")?[0];
            (
                items(mesh.vertices, mesh.vertex_count, "vertices")?,
                items(mesh.indices, mesh.index_count, "indices")?,
                items(mesh.links, mesh.link_count, "links")?,
                items(mesh.doors, mesh.door_count, "doors")?,
            )
        };
        let link = |it: &PlayalikeLink| {
            Ok(Link { from: it.from.checked()?, to: it.to.checked()?, one_way: it.one_way != 0 })
        };
        let door = |it: &PlayalikeDoor| {
            Ok(Door {
                entity: values::entity(it.entity)?,
                from: it.from.checked()?,
                to: it.to.checked()?,
            })
        };
        let mesh = NavMesh::new(
            vertices.iter().map(|it| it.checked()).collect::<Fallible<_>>()?,
            indices.chunks(3).map(Vec::from).collect(),
            links.iter().map(link).collect::<Fallible<_>>()?,
            doors.iter().map(door).collect::<Fallible<_>>()?,
        );
        set_terrain(world, Terrain::Mesh(mesh.map_err(Fault::argument)?))
    })
}

/// Lets the game's own pathfinding answer in place of the terrain's. `user` is handed to it for as long as the world lives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_set_router(
    world: PlayalikeWorld,
    router: PlayalikeRouter,
    user: *mut c_void,
) -> PlayalikeResult {
    guard(|| {
        let (router, user) =
            (router.ok_or_else(|| Fault::argument("`router` is null"))?, user.expose_provenance());
        let route = move |from: Point, to: Point| {
            let (from, to, mut next) = (from.into(), to.into(), PlayalikePoint::from(to));
            // SAFETY: the game's callback is valid, and gets its own pointer back.
            let length = unsafe {
                router(&from, &to, &mut next, std::ptr::with_exposed_provenance_mut(user))
            };
            Some(Route::new(next.checked().ok()?, length))
        };
        change(world, |world: &mut World| {
            world.level.set_router(route);
            Ok(())
        })
    })
}
