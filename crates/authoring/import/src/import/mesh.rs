//! The rows of terrain that make a navigation mesh, and how its file's axes lie in the states'.

use std::collections::BTreeMap;

use playalike_scene::{Door, Link, MAX_MESH_TRIANGLES, NavMesh, Point, Problem};
use playalike_sheet::Row;

use super::ids::Ids;
use super::table::Table;
use crate::mapping::{Field, MeshAxes};

#[derive(Default)]
pub struct MeshParts {
    floors: Vec<Vec<Point>>,
    links: Vec<Link>,
    doors: Vec<Door>,
}

impl MeshParts {
    pub fn is_empty(&self) -> bool {
        self.floors.is_empty() && self.links.is_empty() && self.doors.is_empty()
    }

    pub fn add_row(&mut self, table: &Table, row: &Row, ids: &Ids) -> Result<(), Problem> {
        let ends = table.far_point(row)?.zip(table.point(row)?).map(|(to, from)| vec![from, to]);
        let corners = table.corners(row)?.or(ends).unwrap_or_default();
        let part = table.required(row, Field::MeshPart)?.to_lowercase().replace(['_', '-'], " ");
        match (&*part, &*corners) {
            ("floor", [_, _, _, ..]) => self.floors.push(corners),
            ("link" | "one way link", &[from, to]) => {
                self.links.push(Link { from, to, one_way: part != "link" })
            }
            ("door", &[from, to]) => {
                let entity = ids.find(table.required(row, Field::Door)?);
                let entity = entity
                    .ok_or_else(|| table.wrong(row, Field::Door, "an entity in the states"))?;
                self.doors.push(Door { entity, from, to });
            }
            _ => {
                let cause = "this row is neither a `floor` with its corners, nor a `link`, `one_way_link` or `door` with two ends";
                return Err(table.sheet.fault(row, cause));
            }
        }
        match self.floors.len().max(self.links.len() + self.doors.len()) > MAX_MESH_TRIANGLES {
            true => Err(table.sheet.fault(
                row,
                format!("the mesh is over the limit of {MAX_MESH_TRIANGLES} polygons"),
            )),
            false => Ok(()),
        }
    }

    /// Links and doors are in the states' axes already.
    pub fn mesh(&self, MeshAxes { swaps_up, negated }: MeshAxes) -> Result<NavMesh, String> {
        let (mut vertices, mut places) = (Vec::new(), BTreeMap::new());
        let mut place = |&Point { x, y, z }: &Point| {
            let (y, z) = if swaps_up { (z, y) } else { (y, z) };
            let [x, y] = [(x, negated[0]), (y, negated[1])]
                .map(|(it, is_negated)| if is_negated { 0.0 - it } else { it });
            *places.entry([x, y, z].map(f32::to_bits)).or_insert_with(|| {
                vertices.push(Point { x, y, z });
                vertices.len() as u32 - 1
            })
        };
        let polygons =
            self.floors.iter().map(|corners| corners.iter().map(&mut place).collect()).collect();
        NavMesh::new(vertices, polygons, self.links.clone(), self.doors.clone())
            .map_err(|error| error.to_string())
    }
}
