//! Shortest routes on a mesh, by A* over its corners and the ends of its links.
//!
//! What a corner can see is worked out when a search first leaves it, and kept.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::floor::{Floor, Spot};
use super::plane::{crossing, nearest_on};
use super::{Door, Doors, Shape};
use crate::{CompactSort, Point, Random, Route};

/// How many routes a thread remembers. One who waits asks for the same ones on every tick.
const REMEMBERED: usize = 1 << 13;
/// In place of a link, for a first leg that is walked.
const WALKED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Routes {
    pub floor: Floor,
    /// Tells these routes from any others in the process. It is never zero.
    serial: u64,
    nodes: Vec<Node>,
    /// For each triangle.
    nodes_in: Vec<Vec<u32>>,
    islands: Vec<u32>,
    /// Each way in which a link can be taken.
    passages: Vec<Passage>,
}

#[derive(Debug)]
struct Node {
    spot: Spot,
    /// Worked out when they are first needed.
    legs: OnceLock<Box<[Leg]>>,
    /// The node at the other end, if a link starts here.
    linked: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    to: u32,
    length: f32,
    may_cross_door: bool,
}

#[derive(Debug)]
struct Passage {
    link: u32,
    nodes: [u32; 2],
}

/// The routes' serial, a digest of the shut doors, and the bits of the two ends and the reach.
type Question = (u64, u64, [u32; 7]);

#[derive(Default)]
struct Scratch {
    /// The bits of the least that a route by it can take, a node, the first node, and the link to that one.
    open: BinaryHeap<Reverse<[u32; 4]>>,
    /// For each node, the shortest known way there, and whether it sees the target.
    known: Vec<(f32, bool)>,
    touched: Vec<u32>,
    remembered: Vec<(Question, Option<Route>)>,
}

impl Routes {
    pub fn new(floor: Floor, shape: &Shape) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let (mut nodes, mut nodes_in, mut passages) =
            (Vec::new(), vec![Vec::new(); floor.faces.len()], Vec::new());
        let mut add = |spot, linked| {
            nodes.push(Node { spot, legs: OnceLock::new(), linked });
            nodes.len() as u32 - 1
        };
        let mut first_free = 0;
        for (link, index) in shape.links.iter().zip(0..) {
            if [link.from, link.to]
                .into_iter()
                .any(|it| floor.locate(it).point.ground_distance(it) > 0.1 * floor.extent)
            {
                continue;
            }
            let ends = [first_free, first_free + 1];
            first_free += 2;
            for (point, own, other, is_start) in
                [(link.from, ends[0], ends[1], true), (link.to, ends[1], ends[0], !link.one_way)]
            {
                let spot = floor.locate(point);
                nodes_in[spot.triangle as usize].push(add(spot, is_start.then_some(other)));
                passages.extend(is_start.then_some(Passage { link: index, nodes: [own, other] }));
            }
        }
        let mut node_of = vec![None; 3 * floor.faces.len()];
        for (place, corner) in
            floor.corners().into_iter().enumerate().filter_map(|(place, it)| Some((place, it?)))
        {
            let triangle = place as u32 / 3;
            let spot = Spot { point: floor.corners_of(triangle)[place % 3], triangle };
            nodes_in[place / 3]
                .push(*node_of[corner as usize].get_or_insert_with(|| add(spot, None)));
        }
        let islands = floor
            .islands(passages.iter().map(|it| it.nodes.map(|it| nodes[it as usize].spot.triangle)));
        Self {
            floor,
            islands,
            serial: MADE.fetch_add(1, Ordering::Relaxed),
            nodes,
            nodes_in,
            passages,
        }
    }

    fn point(&self, node: u32) -> Point {
        self.nodes[node as usize].spot.point
    }

    /// A node may come several times.
    fn seen_from(&self, spot: Spot, visit: &mut dyn FnMut(u32)) {
        self.floor.look_around(spot, &mut |triangle, sees| {
            self.nodes_in[triangle as usize]
                .iter()
                .filter(|&&it| sees(self.point(it)))
                .for_each(|&it| visit(it))
        });
    }

    fn legs(&self, node: u32, doors: &[Door]) -> &[Leg] {
        let Node { spot, legs, linked } = &self.nodes[node as usize];
        legs.get_or_init(|| {
            let mut seen = Vec::new();
            self.seen_from(*spot, &mut |it| seen.push(it));
            seen.compact_sort();
            seen.dedup();
            let walked = seen.into_iter().map(|to| {
                let way = [spot.point, self.point(to)];
                let may_cross_door =
                    doors.iter().any(|it| crossing(way, [it.from, it.to]).is_some());
                Leg { to, length: way[0].ground_distance(way[1]), may_cross_door }
            });
            let linked = linked.map(|to| Leg {
                to,
                length: spot.point.distance(self.point(to)),
                may_cross_door: false,
            });
            walked.chain(linked).collect()
        })
    }

    pub fn route(&self, [from, to]: [Point; 2], reach: f32, doors: Doors<'_>) -> Option<Route> {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let shut = (0..doors.all.len() as u32).filter(|&it| doors.is_shut(it));
        let bits = [from.x, from.y, from.z, to.x, to.y, to.z, reach].map(f32::to_bits);
        let question = (self.serial, Random::digest(shut.clone().map(u64::from)), bits);
        let slot = Random::digest(bits.map(u64::from)) as usize % REMEMBERED;
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.remembered.resize(REMEMBERED, Default::default());
            if scratch.remembered[slot].0 != question {
                let doors = Doors { scene: doors.scene.filter(|_| shut.count() > 0), ..doors };
                let is_finite = from.is_finite() && to.is_finite();
                scratch.remembered[slot] = (
                    question,
                    is_finite.then(|| self.find([from, to], reach, doors, scratch)).flatten(),
                );
            }
            scratch.remembered[slot].1
        })
    }

    fn find(
        &self,
        [from, to]: [Point; 2],
        reach: f32,
        doors: Doors<'_>,
        scratch: &mut Scratch,
    ) -> Option<Route> {
        let [start, mut end] = [from, to].map(|it| self.floor.locate(it));
        let is_joined = |triangle: u32| {
            self.islands[triangle as usize] == self.islands[start.triangle as usize]
        };
        // Baking leaves scraps of floor on tables and within crates. What stands there is reached from beside it.
        if !is_joined(end.triangle) {
            end = self.floor.locate_among(to, reach, &is_joined);
            (is_joined(end.triangle) && end.point.distance(to) <= reach).then_some(())?;
        }
        if !self.floor.is_clear(start, end, doors) {
            let route = self.detour(from, [start, end], reach, doors, scratch)?;
            return Some(Route { length: route.length + end.point.ground_distance(to), ..route });
        }
        // A target may stand off the floor, as against a wall. Only the last of the way there leaves it.
        let has_come = start.point.ground_distance(end.point) <= 4.0 * self.floor.tolerance;
        let next = if has_come { Point { z: end.point.z, ..to } } else { end.point };
        Some(Route::new(next, from.ground_distance(to)))
    }

    fn detour(
        &self,
        from: Point,
        [start, end]: [Spot; 2],
        reach: f32,
        doors: Doors<'_>,
        scratch: &mut Scratch,
    ) -> Option<Route> {
        let Scratch { open, known, touched, .. } = scratch;
        touched.drain(..).for_each(|it| known[it as usize] = (f32::INFINITY, false));
        known.resize(known.len().max(self.nodes.len()), (f32::INFINITY, false));
        open.clear();
        self.seen_from(end, &mut |node| {
            known[node as usize].1 = true;
            touched.push(node);
        });
        let is_open = |one: Spot, other: Spot| {
            let is_near =
                |it: &Door| crossing([one.point, other.point], [it.from, it.to]).is_some();
            doors.scene.is_none()
                || !doors.all.iter().any(is_near)
                || self.floor.is_clear(one, other, doors)
        };
        let entry = |node: u32, length: f32, first: u32, link: u32| {
            Reverse([
                (length + self.point(node).ground_distance(end.point)).to_bits(),
                node,
                first,
                link,
            ])
        };
        let seen_later = touched.len();
        self.seen_from(start, &mut |node| touched.push(node));
        let off_floor = from.ground_distance(start.point);
        for &node in &touched[seen_later..] {
            let spot = self.nodes[node as usize].spot;
            let leg = start.point.ground_distance(spot.point);
            if leg > self.floor.tolerance
                && known[node as usize].0.is_infinite()
                && is_open(start, spot)
            {
                known[node as usize].0 = off_floor + leg;
                open.push(entry(node, off_floor + leg, node, WALKED));
            }
        }
        for &Passage { link, nodes: [_, node] } in
            self.passages.iter().filter(|it| self.is_on(it, from, reach / 2.0))
        {
            let leg = from.distance(self.point(node));
            if leg > self.floor.tolerance && leg < known[node as usize].0 {
                known[node as usize].0 = leg;
                touched.push(node);
                open.push(entry(node, leg, node, link));
            }
        }
        while let Some(taken @ Reverse([whole, node, first, link])) = open.pop() {
            let ((length, sees_end), spot) = (known[node as usize], self.nodes[node as usize].spot);
            if taken != entry(node, length, first, link) {
                continue;
            }
            if sees_end && is_open(spot, end) {
                let link = (link != WALKED).then_some(link as usize);
                return Some(Route {
                    next: self.point(first),
                    length: f32::from_bits(whole),
                    link,
                });
            }
            for leg in self.legs(node, doors.all) {
                let is_shorter = length + leg.length < known[leg.to as usize].0;
                if is_shorter
                    && (!leg.may_cross_door || is_open(spot, self.nodes[leg.to as usize].spot))
                {
                    known[leg.to as usize].0 = length + leg.length;
                    touched.push(leg.to);
                    open.push(entry(leg.to, length + leg.length, first, link));
                }
            }
        }
        None
    }

    /// A character never stands exactly on a link, and a jump goes in an arc above it.
    fn is_on(&self, passage: &Passage, point: Point, slack: f32) -> bool {
        let [start, end] = passage.nodes.map(|it| self.point(it));
        let heights = start.z.min(end.z) - 2.0 * slack..=start.z.max(end.z) + 4.0 * slack;
        heights.contains(&point.z)
            && nearest_on(start, end, point).ground_distance(point)
                <= slack.max(self.floor.tolerance)
    }
}
