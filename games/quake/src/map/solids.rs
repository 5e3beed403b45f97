//! Convex solids in a hierarchy of boxes, and what a moving box hits among them.

use std::ops::Range;

use glam::Vec3;

use super::WorkBudget;

const MOST_IN_LEAF: usize = 4;
/// A box that overlaps a solid by less is touching it. Positions are sent in eighths of a unit.
const TOUCH: f32 = 0.13;

/// What a solid is made of, as a set of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents(pub u32);

impl Contents {
    pub(crate) const WALL: u32 = 1;
    const GLASS: u32 = 2;
    pub(crate) const LAVA: u32 = 8;
    const SLIME: u32 = 16;
    const WATER: u32 = 32;
    const BARRIER: u32 = 1 << 16;

    pub const STOPS_SIGHT: Self = Self(Self::WALL | Self::LAVA | Self::SLIME);
    pub const STOPS_PLAYERS: Self = Self(Self::WALL | Self::GLASS | Self::BARRIER);
    pub const HURTS: Self = Self(Self::LAVA | Self::SLIME);
    pub const DROWNS: Self = Self(Self::WATER);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const POINT: Self = Self { low: Vec3::ZERO, high: Vec3::ZERO };
    /// Around a player's origin.
    pub const STANDING: Self =
        Self { low: Vec3::new(-16.0, -16.0, -24.0), high: Vec3::new(16.0, 16.0, 32.0) };
    pub const CROUCHING: Self = Self { high: Vec3::new(16.0, 16.0, 4.0), ..Self::STANDING };
    const EVERYWHERE: Self = Self { low: Vec3::splat(-1e9), high: Vec3::splat(1e9) };

    fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn center(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn touches(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

/// The solid lies on the side that the normal points away from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vec3,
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
    pub normal: Option<Vec3>,
}

/// A box that moves in a straight line.
struct Sweep {
    from: Vec3,
    by: Vec3,
    body: Bounds,
    /// One over `by`, but finite.
    pace: Vec3,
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
            let deepest = sweep.from
                + Vec3::select(normal.cmplt(Vec3::ZERO), sweep.body.high, sweep.body.low);
            let (height, rise) = (normal.dot(deepest) - distance + TOUCH, normal.dot(sweep.by));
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
        let first = (bounds.low - self.body.high - self.from) * self.pace;
        let second = (bounds.high - self.body.low - self.from) * self.pace;
        first.min(second).max_element().max(0.0) <= first.max(second).min_element().min(share)
    }
}

/// In depth-first order, so a node's first child follows it.
#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// Of all its brushes together.
    contents: u32,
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

    /// These together with others, each moved by so much.
    pub fn with<'a>(&self, others: impl IntoIterator<Item = (&'a Self, Vec3)>) -> Self {
        let moved = others.into_iter().flat_map(|(other, by)| {
            other.brushes.iter().map(move |Brush { planes, contents, .. }| {
                let shifted =
                    |it: &Plane| Plane { distance: it.distance + it.normal.dot(by), ..*it };
                Brush::new(planes.iter().map(shifted).collect(), *contents)
            })
        });
        Self::new(self.brushes.iter().cloned().chain(moved).collect())
    }

    pub fn count(&self) -> usize {
        self.brushes.len()
    }

    /// Its brushes and their sides, together.
    pub(super) fn size(&self) -> usize {
        self.brushes.iter().map(|brush| 1 + brush.planes.len()).sum()
    }

    fn enclose(&mut self, range: Range<usize>) {
        let brushes = &mut self.brushes[range.clone()];
        let Some(bounds) = brushes.iter().map(|brush| brush.bounds).reduce(Bounds::with) else {
            return;
        };
        let (index, is_leaf) = (self.nodes.len(), brushes.len() <= MOST_IN_LEAF);
        self.nodes.push(Node {
            bounds,
            contents: brushes.iter().fold(0, |all, brush| all | brush.contents.0),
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
    pub fn trace(&self, from: Vec3, to: Vec3, body: Bounds, contents: Contents) -> Option<Hit> {
        let pace = (to - from).recip().clamp(Vec3::splat(-1e18), Vec3::splat(1e18));
        let sweep = Sweep { from, by: to - from, body, pace };
        let (mut nearest, mut index, mut steps) = (None::<Hit>, 0, 0);
        while let Some(node) = self.nodes.get(index) {
            steps += 1;
            if node.contents & contents.0 == 0
                || !sweep.meets(&node.bounds, nearest.map_or(1.0, |hit| hit.share))
            {
                index = node.end;
                continue;
            }
            let brushes = self.brushes[node.brushes.clone()]
                .iter()
                .filter(|brush| brush.contents.0 & contents.0 != 0);
            let hits = brushes
                .inspect(|brush| steps += 1 + brush.planes.len())
                .filter_map(|brush| brush.hit_by(&sweep));
            let all = nearest.into_iter().chain(hits);
            nearest = all.min_by(|left, right| left.share.total_cmp(&right.share));
            index += 1;
        }
        WorkBudget::count(steps);
        nearest
    }

    /// Whether `body` at this place overlaps anything with these contents.
    pub fn holds(&self, place: Vec3, body: Bounds, contents: Contents) -> bool {
        self.trace(place, place, body, contents).is_some()
    }

    pub fn can_see(&self, eye: Vec3, target: Vec3) -> bool {
        self.trace(eye, target, Bounds::POINT, Contents::STOPS_SIGHT).is_none()
    }
}
