//! A level from a scene's navigation regions and links.

use godot::prelude::*;
use playalike::{Door, Link, MeshError, NavMesh, Point, Route, Terrain};

use crate::body::{Body, of_2d, of_3d, point_of, vector_of};
use crate::singleton;

/// The nodes below `root` that are of this class in 2D or in 3D, enabled, and on one of the layers.
fn enabled(root: &Gd<Node>, class: &str, layers: u32) -> Vec<Gd<Node>> {
    let of =
        |ending| root.find_children_ex("*").type_(&format!("{class}{ending}")).owned(false).done();
    let [flat, spatial] = ["2D", "3D"].map(of);
    flat.iter_shared()
        .chain(spatial.iter_shared())
        .filter(|it| {
            it.get("enabled").booleanize() && it.get("navigation_layers").to::<u32>() & layers != 0
        })
        .collect()
}

/// Open ground if there are no regions. Also gives the node of each link.
pub fn of_scene(
    root: &Gd<Node>,
    layers: u32,
    doors: Vec<Door>,
) -> Result<(Terrain, Vec<InstanceId>), MeshError> {
    let (mut vertices, mut polygons) = (Vec::new(), Vec::new());
    for region in enabled(root, "NavigationRegion", layers) {
        let Some(body) = Body::of(region.clone()) else { continue };
        let property = if body.is_flat() { "navigation_polygon" } else { "navigation_mesh" };
        let Ok(mut mesh) = region.get(property).try_to::<Gd<Object>>() else { continue };
        let (own, first) = (mesh.call("get_vertices", &[]), vertices.len() as u32);
        let own: Vec<Point> = match body.is_flat() {
            true => own.to::<PackedVector2Array>().as_slice().iter().copied().map(of_2d).collect(),
            false => own.to::<PackedVector3Array>().as_slice().iter().copied().map(of_3d).collect(),
        };
        let mut own = Vec::from_iter(own.into_iter().map(|it| body.to_global(it)));
        let setting = format!(
            "navigation/{}/default_edge_connection_margin",
            if body.is_flat() { "2d" } else { "3d" }
        );
        let margin = singleton("ProjectSettings")
            .call("get_setting", vslice![setting])
            .try_to_relaxed()
            .unwrap_or(0.0);
        close_gaps(&mut own, (&vertices, &polygons), margin);
        vertices.extend(own);
        for index in 0..mesh.call("get_polygon_count", &[]).to::<i64>() {
            let polygon = mesh.call("get_polygon", vslice![index]).to::<PackedInt32Array>();
            polygons.push(
                polygon
                    .as_slice()
                    .iter()
                    .map(|&it| first.saturating_add(it.cast_unsigned()))
                    .collect(),
            );
        }
    }
    if polygons.is_empty() {
        return Ok((Terrain::Open, Vec::new()));
    }
    let link = |mut node: Gd<Node>| {
        let [from, to] = ["get_global_start_position", "get_global_end_position"]
            .map(|it| point_of(&node.call(it, &[])));
        Some((
            Link { from: from?, to: to?, one_way: !node.get("bidirectional").booleanize() },
            node.instance_id(),
        ))
    };
    let (links, nodes) =
        enabled(root, "NavigationLink", layers).into_iter().filter_map(link).unzip();
    Ok((Terrain::Mesh(NavMesh::new(vertices, polygons, links, doors)?), nodes))
}

/// The engine joins regions whose edges come within a margin. So a region's vertices move onto such edges of the regions before it.
fn close_gaps(own: &mut [Point], (vertices, polygons): (&[Point], &[Vec<u32>]), margin: f32) {
    let flat = |it: Point| Vector2::new(it.x, it.y);
    let Some(first) = own.first() else { return };
    let bounds = own
        .iter()
        .fold(Rect2::new(flat(*first), Vector2::ZERO), |bounds, it| bounds.expand(flat(*it)))
        .grow(margin);
    let edges = polygons.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)));
    let edges = edges.filter_map(|(&from, &to)| {
        Some([*vertices.get(from as usize)?, *vertices.get(to as usize)?])
    });
    let edges = Vec::from_iter(edges.filter(|&[from, to]| {
        Rect2::new(flat(from), Vector2::ZERO).expand(flat(to)).intersects(bounds)
    }));
    for point in own {
        let nearest_on = |&[from, to]: &[Point; 2]| {
            let (line, offset) = (flat(to - from), flat(*point - from));
            from.lerp(to, (offset.dot(line) / line.length_squared()).clamp(0.0, 1.0))
        };
        let nearest = edges.iter().map(nearest_on).filter(|it| it.distance(*point) <= margin);
        *point = nearest
            .min_by(|one, other| one.distance(*point).total_cmp(&other.distance(*point)))
            .unwrap_or(*point);
    }
}

/// Routes from the navigation server, on the map that this node is in.
pub fn engine_router(
    node: &Gd<Node>,
    is_flat: bool,
    (layers, reach): (u32, f32),
) -> Option<impl Fn(Point, Point) -> Option<Route> + Send + Sync + use<>> {
    let (world, server) = if is_flat {
        ("find_world_2d", "NavigationServer2D")
    } else {
        ("find_world_3d", "NavigationServer3D")
    };
    let map: Rid = node
        .get_viewport()?
        .call(world, &[])
        .try_to::<Gd<Object>>()
        .ok()?
        .get("navigation_map")
        .try_to()
        .ok()?;
    Some(move |from: Point, to: Point| {
        let path = singleton(server).call(
            "map_get_path",
            &[
                map.to_variant(),
                vector_of(from, is_flat),
                vector_of(to, is_flat),
                true.to_variant(),
                layers.to_variant(),
            ],
        );
        let points: Vec<Point> = match is_flat {
            true => path.to::<PackedVector2Array>().as_slice().iter().copied().map(of_2d).collect(),
            false => {
                path.to::<PackedVector3Array>().as_slice().iter().copied().map(of_3d).collect()
            }
        };
        // Where there is no way, the engine gives the one that ends nearest.
        let last = points.last().filter(|it| it.distance(to) <= reach)?;
        let legs = std::iter::once(&from)
            .chain(&points)
            .zip(&points)
            .map(|(one, next)| one.ground_distance(*next));
        let next = points[1..].iter().find(|it| it.ground_distance(from) > 0.05 * reach);
        Some(Route::new(*next.unwrap_or(&to), legs.sum::<f32>() + last.ground_distance(to)))
    })
}
