//! Writes blocks as an IBSP file. Space is split along the blocks' cuts until each leaf is of one
//! stuff, so a leaf is also a brush, and each face lies on the plane of the node that parts its cells.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::IVec3;

use super::plan::{Blocks, Plan};
use super::textures::Texture;
use crate::map::Contents;

#[derive(Clone, Copy)]
enum Lump {
    Entities = 0,
    Planes = 1,
    Vertices = 2,
    Nodes = 4,
    TextureInfo = 5,
    Faces = 6,
    Leaves = 8,
    LeafFaces = 9,
    LeafBrushes = 10,
    Edges = 11,
    FaceEdges = 12,
    Models = 13,
    Brushes = 14,
    BrushSides = 15,
    Areas = 17,
}

const LUMPS: usize = 19;
const NODE_BYTES: usize = 28;

/// A box of cells, up to but not including the second corner.
type Cells = Range<IVec3>;

#[derive(Default)]
struct Writer {
    lumps: [Vec<u8>; LUMPS],
    counts: [i32; LUMPS],
    /// By axis, sign and distance.
    planes: BTreeMap<(usize, i32, i32), i32>,
    /// Those whose leaf is still to be written, each with a cell that it looks into.
    loose_faces: Vec<(IVec3, i32)>,
}

fn ints(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(i32::to_le_bytes).collect()
}

fn shorts(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as i16).to_le_bytes()).collect()
}

fn floats(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()).collect()
}

fn each(Range { start, end }: Cells) -> impl Iterator<Item = IVec3> {
    (start.z..end.z).flat_map(move |z| {
        (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| IVec3::new(x, y, z)))
    })
}

fn with(mut cell: IVec3, axis: usize, value: i32) -> IVec3 {
    cell[axis] = value;
    cell
}

fn extent(blocks: &Blocks, cells: &Cells) -> impl Iterator<Item = i32> + use<> {
    [cells.start, cells.end].map(|cell| blocks.corner(cell).to_array()).into_iter().flatten()
}

/// The cells just above a cut that differ from those just below it.
fn boundary(blocks: &Blocks, cells: &Cells, axis: usize, cut: i32) -> impl Iterator<Item = IVec3> {
    let layer = each(with(cells.start, axis, cut)..with(cells.end, axis, cut + 1));
    layer.filter(move |&cell| blocks.contents(cell) != blocks.contents(cell - IVec3::AXES[axis]))
}

/// Joins cells of a boundary, given in order, into rectangles of one look. A client downloads
/// only ten kilobytes a second.
fn patches(blocks: &Blocks, mut loose: Vec<IVec3>, axis: usize) -> Vec<Cells> {
    /// The game refuses a face that is much larger.
    const LONGEST: i32 = 224;
    let look = |cell: IVec3| [cell, cell - IVec3::AXES[axis]].map(|cell| blocks.contents(cell));
    let mut patches = Vec::new();
    while let Some(&start) = loose.first() {
        let mut end = start + 1;
        for step in [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]) {
            while each(start..end + step)
                .all(|cell| loose.contains(&cell) && look(cell) == look(start))
                && (blocks.corner(end + step) - blocks.corner(start)).dot(step) <= LONGEST
            {
                end += step;
            }
        }
        loose.retain(|&cell| !holds(&(start..end), cell));
        patches.push(start..end);
    }
    patches
}

fn holds(cells: &Cells, cell: IVec3) -> bool {
    cell.cmpge(cells.start).all() && cell.cmplt(cells.end).all()
}

impl Writer {
    /// Adds a record, and returns its index.
    fn push(&mut self, lump: Lump, fields: &[Vec<u8>]) -> i32 {
        self.lumps[lump as usize].extend(fields.concat());
        self.counts[lump as usize] += 1;
        self.counts[lump as usize] - 1
    }

    fn count(&self, lump: Lump) -> i32 {
        self.counts[lump as usize]
    }

    fn plane(&mut self, axis: usize, sign: i32, distance: i32) -> i32 {
        if let Some(&known) = self.planes.get(&(axis, sign, distance)) {
            return known;
        }
        // Only a plane that faces up its axis may call itself axial.
        let kind = axis as i32 + if sign > 0 { 0 } else { 3 };
        let normal = (IVec3::AXES[axis] * sign).to_array();
        let index =
            self.push(Lump::Planes, &[floats(normal), floats([distance * sign]), ints([kind])]);
        self.planes.insert((axis, sign, distance), index);
        index
    }

    /// Returns a node's index, or the complement of a leaf's.
    fn split(&mut self, blocks: &Blocks, cells: Cells) -> i32 {
        let cuts = (0..3)
            .flat_map(|axis| (cells.start[axis] + 1..cells.end[axis]).map(move |cut| (axis, cut)));
        let rated =
            cuts.map(|(axis, cut)| (boundary(blocks, &cells, axis, cut).count(), axis, cut));
        let Some((1.., axis, cut)) = rated.max() else { return !self.leaf(blocks, &cells) };
        let plane = self.plane(axis, 1, blocks.cuts[axis][cut as usize]);
        let first_face = self.count(Lump::Faces);
        let patches = patches(blocks, boundary(blocks, &cells, axis, cut).collect(), axis);
        patches.into_iter().for_each(|patch| self.face(blocks, patch, axis, plane));
        let faces = shorts([first_face, self.count(Lump::Faces) - first_face]);
        let node =
            self.push(Lump::Nodes, &[ints([plane, 0, 0]), shorts(extent(blocks, &cells)), faces]);
        let halves =
            [with(cells.start, axis, cut)..cells.end, cells.start..with(cells.end, axis, cut)];
        let children = ints(halves.map(|half| self.split(blocks, half)));
        self.lumps[Lump::Nodes as usize][node as usize * NODE_BYTES + 4..][..8]
            .copy_from_slice(&children);
        node
    }

    /// The one between some cells and their neighbors down the axis.
    fn face(&mut self, blocks: &Blocks, cells: Cells, axis: usize, plane: i32) {
        let (cell, below) = (cells.start, cells.start - IVec3::AXES[axis]);
        let is_reversed = blocks.contents(cell) == Contents::WALL;
        let (open, solid) = if is_reversed { (below, cell) } else { (cell, below) };
        let texture = match (blocks.contents(solid), axis, is_reversed) {
            (Contents::LAVA, ..) => Texture::Lava,
            (_, 0, _) => Texture::EastWall,
            (_, 1, _) => Texture::NorthWall,
            (.., true) => Texture::Ceiling,
            (.., false) => Texture::Floor,
        };
        // Clockwise, as seen from the open side.
        let [first, second] = if is_reversed { [1, 2] } else { [2, 1] }
            .map(|turn| IVec3::AXES[(axis + turn) % 3] * (cells.end - cell));
        let corners = [cell, cell + first, cell + first + second, cell + second];
        let vertices = corners
            .map(|corner| self.push(Lump::Vertices, &[floats(blocks.corner(corner).to_array())]));
        let first_edge = self.count(Lump::FaceEdges);
        for corner in 0..4 {
            let edge =
                self.push(Lump::Edges, &[shorts([vertices[corner], vertices[(corner + 1) % 4]])]);
            self.push(Lump::FaceEdges, &[ints([edge])]);
        }
        let (styles, no_light) = (vec![0, 255, 255, 255], ints([-1]));
        let fields = [
            shorts([plane, is_reversed.into()]),
            ints([first_edge]),
            shorts([4, texture as i32]),
            styles,
            no_light,
        ];
        let face = self.push(Lump::Faces, &fields);
        self.loose_faces.extend(each(open..open + cells.end - cell).map(|cell| (cell, face)));
    }

    fn leaf(&mut self, blocks: &Blocks, cells: &Cells) -> i32 {
        let contents = blocks.contents(cells.start);
        let [first_face, first_brush] =
            [Lump::LeafFaces, Lump::LeafBrushes].map(|lump| self.count(lump));
        let inside = self.loose_faces.extract_if(.., |(cell, _)| holds(cells, *cell));
        for face in BTreeSet::from_iter(inside.map(|(_, face)| face)) {
            self.push(Lump::LeafFaces, &[shorts([face])]);
        }
        if contents != 0 {
            let first_side = self.count(Lump::BrushSides);
            for (side, distance) in extent(blocks, cells).enumerate() {
                let plane = self.plane(side % 3, if side < 3 { -1 } else { 1 }, distance);
                self.push(Lump::BrushSides, &[shorts([plane, 0])]);
            }
            let brush = self.push(Lump::Brushes, &[ints([first_side, 6, contents as i32])]);
            self.push(Lump::LeafBrushes, &[shorts([brush])]);
        }
        let cluster_and_area = if contents == Contents::WALL { [-1, 0] } else { [0, 1] };
        let lists = [
            first_face,
            self.count(Lump::LeafFaces) - first_face,
            first_brush,
            (contents != 0).into(),
        ];
        let fields = [
            ints([contents as i32]),
            shorts(cluster_and_area),
            shorts(extent(blocks, cells)),
            shorts(lists),
        ];
        self.push(Lump::Leaves, &fields)
    }

    fn model(&mut self, blocks: &Blocks, corners: [IVec3; 2]) {
        let first_face = self.count(Lump::Faces);
        let root = self.split(blocks, IVec3::ZERO..blocks.size());
        let bounds = corners.into_iter().flat_map(|corner| corner.to_array());
        let tree = ints([root, first_face, self.count(Lump::Faces) - first_face]);
        self.push(Lump::Models, &[floats(bounds), floats([0; 3]), tree]);
    }

    fn texture(&mut self, texture: Texture) {
        let axes = match texture {
            Texture::EastWall => [0, 1, 0, 0, 0, 0, -1, 0],
            Texture::NorthWall => [1, 0, 0, 0, 0, 0, -1, 0],
            _ => [1, 0, 0, 0, 0, -1, 0, 0],
        };
        let mut name = texture.name().into_bytes();
        name.resize(32, 0);
        self.push(Lump::TextureInfo, &[floats(axes), ints([0, 0]), name, ints([-1])]);
    }
}

pub fn write(plan: &Plan) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.push(Lump::Entities, &[plan.things().into()]);
    // The game wants a first leaf that is solid, a first edge that is unused, and two areas.
    writer.push(Lump::Leaves, &[ints([Contents::WALL as i32]), shorts([-1]), vec![0; 22]]);
    writer.push(Lump::Edges, &[shorts([0, 0])]);
    writer.push(Lump::Areas, &[ints([0; 4])]);
    Texture::ALL.into_iter().for_each(|texture| writer.texture(texture));
    let world = plan.world();
    writer.model(&world, [IVec3::ZERO, world.size()].map(|cell| world.corner(cell)));
    if let Some((lift, corners)) = plan.lift().zip(plan.lift_corners()) {
        writer.model(&lift, corners);
    }
    let (mut table, mut body) = ([b"IBSP".to_vec(), ints([38])].concat(), Vec::new());
    for lump in writer.lumps {
        table.extend(ints([8 + 8 * LUMPS + body.len(), lump.len()].map(|number| number as i32)));
        body.extend(lump);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [table, body].concat()
}
