//! Routes among many walls, by A* over their corners.
//!
//! What a corner can see is worked out when a search first leaves it, and kept. What the walker can
//! see is tested only for the corners that A* takes up, which lie along the way.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use super::corners::Corner;
use super::polygons::{Polygon, Polygons};
use crate::{CompactSort, Point};

/// The first corners that are tried make a route at most this share longer than a straight line.
const FIRST_SLACK: f32 = 0.04;
/// In place of a first bend, for a leg from the walker whose line is yet to be tested.
const UNTESTED: u32 = u32::MAX;

/// Corners, each with the distance to it.
type Neighbors = Box<[(u32, f32)]>;

#[derive(Debug)]
pub struct RouteSearch {
    neighbors: Vec<OnceLock<Neighbors>>,
}

#[derive(Default)]
struct Scratch {
    /// The bits of the least that a route by it can take, a corner, the first bend, and the bits of the length so far.
    open: BinaryHeap<Reverse<[u32; 4]>>,
    /// For each corner, the shortest known way there. It is negative once no shorter one can come.
    lengths: Vec<f32>,
    touched: Vec<u32>,
}

impl RouteSearch {
    /// Sorts the corners along x, so that those near a line can be found.
    pub fn new(corners: &mut [Corner]) -> Self {
        corners.compact_sort_by(|one, other| one.bend.x.total_cmp(&other.bend.x));
        Self { neighbors: vec![OnceLock::new(); corners.len()] }
    }

    fn neighbors(&self, walls: &Polygons, corners: &[Corner], index: usize) -> &[(u32, f32)] {
        self.neighbors[index].get_or_init(|| {
            let own = corners[index];
            let is_neighbor = |(_, other): &(u32, &Corner)| {
                own.is_grazed_from(other.tip)
                    && other.is_grazed_from(own.tip)
                    && walls.is_clear_but(own.bend, other.bend, &|_| false)
            };
            let seen = (0..).zip(corners).filter(is_neighbor);
            seen.map(|(index, other)| (index, own.bend.distance(other.bend))).collect()
        })
    }

    /// The corner of the first bend, and the length.
    pub fn detour(
        &self,
        walls: &Polygons,
        corners: &[Corner],
        from: Point,
        to: Point,
    ) -> (u32, f32) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.open.clear();
            scratch.touched.drain(..).for_each(|it| scratch.lengths[it as usize] = f32::INFINITY);
            scratch.lengths.resize(corners.len().max(scratch.lengths.len()), f32::INFINITY);
            self.search(walls, corners, [from, to], scratch)
        })
    }

    fn search(
        &self,
        walls: &Polygons,
        corners: &[Corner],
        [from, to]: [Point; 2],
        scratch: &mut Scratch,
    ) -> (u32, f32) {
        let Scratch { open, lengths, touched } = scratch;
        let ([starts_inside, ends_inside], straight) =
            ([from, to].map(|it| walls.is_solid(it)), from.distance(to));
        let sees = |end: Point, is_inside: bool, corner: &Corner| {
            walls.is_clear_but(end, corner.bend, &|it: &Polygon| is_inside && it.contains(end))
        };
        let (mut bound, mut slack, farthest) =
            (-1.0, FIRST_SLACK * straight, 2.0 * walls.beyond(from) + straight);
        if !(slack > 0.0 && farthest.is_finite()) {
            return (0, f32::INFINITY);
        }
        loop {
            let least = open.peek().map_or(f32::INFINITY, |it| f32::from_bits(it.0[0]));
            if least > bound && bound < farthest {
                // The walker's legs to the corners in a wider ellipse.
                let (wider, middle) = (straight + slack, (from.x + to.x) / 2.0);
                let first = corners.partition_point(|it| it.bend.x < middle - 0.51 * wider);
                let near = (first as u32..).zip(&corners[first..]);
                for (index, corner) in near.take_while(|it| it.1.bend.x <= middle + 0.51 * wider) {
                    let leg = from.distance(corner.bend);
                    let whole = leg + corner.bend.distance(to);
                    if bound < whole
                        && whole <= wider
                        && (starts_inside || leg > 0.0 && corner.is_grazed_from(from))
                    {
                        open.push(Reverse([whole.to_bits(), index, UNTESTED, leg.to_bits()]));
                    }
                }
                (bound, slack) = (wider, 3.0 * slack);
                continue;
            }
            let Some(Reverse([_, index, first, length])) = open.pop() else {
                return (0, f32::INFINITY);
            };
            let (corner, length) = (&corners[index as usize], f32::from_bits(length));
            if length > lengths[index as usize]
                || first == UNTESTED && !sees(from, starts_inside, corner)
            {
                continue;
            }
            let first = if first == UNTESTED { index } else { first };
            if (ends_inside || corner.is_grazed_from(to)) && sees(to, ends_inside, corner) {
                return (first, least);
            }
            lengths[index as usize] = -1.0;
            touched.push(index);
            for &(next, leg) in self.neighbors(walls, corners, index as usize) {
                let (length, bend) = (length + leg, corners[next as usize].bend);
                if length < lengths[next as usize] && bend != from {
                    lengths[next as usize] = length;
                    touched.push(next);
                    open.push(Reverse([
                        (length + bend.distance(to)).to_bits(),
                        next,
                        first,
                        length.to_bits(),
                    ]));
                }
            }
        }
    }
}
