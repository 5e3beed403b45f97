//! Convex solids in a hierarchy of boxes, and what a moving box hits among them.

use std::ops::Range;

type Vector = [f32; 3];

const MOST_IN_LEAF: usize = 4;
/// A box that overlaps a solid by less is touching it. Positions are sent in eighths of a unit.
const TOUCH: f32 = 0.13;

/// What a solid is made of, as a set of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents(pub u32);

impl Contents {
    const WALL: u32 = 1;
    const GLASS: u32 = 2;
    const LAVA: u32 = 8;
    const SLIME: u32 = 16;
    const BARRIER: u32 = 1 << 16;

    pub const STOPS_SIGHT: Self = Self(Self::WALL | Self::LAVA | Self::SLIME);
    pub const STOPS_PLAYERS: Self = Self(Self::WALL | Self::GLASS | Self::BARRIER);
    pub const HURTS: Self = Self(Self::LAVA | Self::SLIME);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vector,
    pub high: Vector,
}

impl Bounds {
    pub const POINT: Self = Self { low: [0.0; 3], high: [0.0; 3] };
    /// Around a player's origin.
    pub const STANDING: Self = Self { low: [-16.0, -16.0, -24.0], high: [16.0, 16.0, 32.0] };
    pub const CROUCHING: Self = Self { high: [16.0, 16.0, 4.0], ..Self::STANDING };
    const EVERYWHERE: Self = Self { low: [-1e9; 3], high: [1e9; 3] };

    fn with(self, other: Self) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }
}

/// The solid lies on the side that the normal points away from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vector,
    pub distance: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Brush {
    planes: Vec<Plane>,
    contents: Contents,
    bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How much of the way was free, from 0 to 1.
    pub share: f32,
    /// Of the surface, unless the box started inside the solid.
    pub normal: Option<Vector>,
}

/// A box that moves in a straight line.
struct Sweep {
    from: Vector,
    by: Vector,
    body: Bounds,
}

fn dot(left: Vector, right: Vector) -> f32 {
    left[0] * right[0] + left[1] * right[1] + left[2] * right[2]
}

impl Brush {
    /// Map compilers give every brush its six axial sides, which are its bounds.
    pub fn new(planes: Vec<Plane>, contents: Contents) -> Self {
        let mut bounds = Bounds::EVERYWHERE;
        for (plane, axis) in planes.iter().flat_map(|plane| (0..3).map(move |axis| (plane, axis))) {
            match plane.normal[axis] {
                1.0 => bounds.high[axis] = plane.distance,
                -1.0 => bounds.low[axis] = -plane.distance,
                _ => {}
            }
        }
        Self { planes, contents, bounds }
    }

    /// Cuts the sweep down to the part that is behind every plane.
    fn hit_by(&self, sweep: &Sweep) -> Option<Hit> {
        let (mut entry, mut exit) = (Hit { share: 0.0, normal: None }, 1.0f32);
        for &Plane { normal, distance } in &self.planes {
            let deepest = [0, 1, 2].map(|axis| {
                sweep.from[axis]
                    + if normal[axis] < 0.0 { sweep.body.high[axis] } else { sweep.body.low[axis] }
            });
            let (height, rise) = (dot(normal, deepest) - distance + TOUCH, dot(normal, sweep.by));
            if height > 0.0 && height + rise >= 0.0 {
                return None;
            } else if height > 0.0 && -height / rise > entry.share {
                entry = Hit { share: -height / rise, normal: Some(normal) };
            } else if height + rise > 0.0 {
                exit = exit.min(-height / rise);
            }
        }
        (entry.share <= exit && !self.planes.is_empty()).then_some(entry)
    }
}

impl Sweep {
    /// Whether it meets a box within the first `share` of its way.
    fn meets(&self, bounds: &Bounds, share: f32) -> bool {
        let (mut entry, mut exit) = (0.0f32, share);
        for axis in 0..3 {
            let low = bounds.low[axis] - self.body.high[axis] - self.from[axis];
            let high = bounds.high[axis] - self.body.low[axis] - self.from[axis];
            if self.by[axis] != 0.0 {
                let (first, second) = (low / self.by[axis], high / self.by[axis]);
                (entry, exit) = (entry.max(first.min(second)), exit.min(first.max(second)));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        entry <= exit
    }
}

/// In depth-first order, so a node's first child follows it.
#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// Empty unless it is a leaf.
    brushes: Range<usize>,
    /// The node after its last descendant.
    end: usize,
}

#[derive(Clone, Debug)]
pub struct Solids {
    brushes: Vec<Brush>,
    nodes: Vec<Node>,
}

impl Solids {
    pub(super) fn new(brushes: Vec<Brush>) -> Self {
        let mut solids = Self { brushes, nodes: Vec::new() };
        solids.enclose(0..solids.brushes.len());
        solids
    }

    pub fn count(&self) -> usize {
        self.brushes.len()
    }

    fn enclose(&mut self, range: Range<usize>) {
        let brushes = &mut self.brushes[range.clone()];
        let Some(bounds) = brushes.iter().map(|brush| brush.bounds).reduce(Bounds::with) else {
            return;
        };
        let (index, is_leaf) = (self.nodes.len(), brushes.len() <= MOST_IN_LEAF);
        self.nodes.push(Node {
            bounds,
            brushes: if is_leaf { range.clone() } else { 0..0 },
            end: 0,
        });
        if !is_leaf {
            let size = |axis: usize| bounds.high[axis] - bounds.low[axis];
            let longest =
                (0..3).max_by(|&left, &right| size(left).total_cmp(&size(right))).unwrap_or(0);
            let center = |brush: &Brush| brush.bounds.low[longest] + brush.bounds.high[longest];
            brushes.sort_by(|left, right| center(left).total_cmp(&center(right)));
            let middle = range.start.midpoint(range.end);
            self.enclose(range.start..middle);
            self.enclose(middle..range.end);
        }
        self.nodes[index].end = self.nodes.len();
    }

    /// The first solid with any of these contents that `body` meets on its way.
    pub fn trace(&self, from: Vector, to: Vector, body: Bounds, contents: Contents) -> Option<Hit> {
        let sweep = Sweep { from, by: [0, 1, 2].map(|axis| to[axis] - from[axis]), body };
        let (mut nearest, mut index) = (None::<Hit>, 0);
        while let Some(node) = self.nodes.get(index) {
            if !sweep.meets(&node.bounds, nearest.map_or(1.0, |hit| hit.share)) {
                index = node.end;
                continue;
            }
            let brushes = self.brushes[node.brushes.clone()]
                .iter()
                .filter(|brush| brush.contents.0 & contents.0 != 0);
            let hits = brushes.filter_map(|brush| brush.hit_by(&sweep));
            nearest = nearest
                .into_iter()
                .chain(hits)
                .min_by(|left, right| left.share.total_cmp(&right.share));
            index += 1;
        }
        nearest
    }

    pub fn can_see(&self, eye: Vector, target: Vector) -> bool {
        self.trace(eye, target, Bounds::POINT, Contents::STOPS_SIGHT).is_none()
    }
}
