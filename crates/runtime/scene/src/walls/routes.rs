//! Shortest routes around walls, by way of the corners that can see one another.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

use super::corners::{Corner, corners};
use super::polygons::{FEW_POINTS, Polygons};
use super::route_search::RouteSearch;
use super::route_table::RouteTable;
use crate::Point;

/// How many routes a thread remembers: a megabyte of those that took a search. One from a table
/// is worked out sooner than it is fetched from so much memory.
const SEARCHED: usize = 1 << 15;
const TABULATED: usize = 1 << 10;

#[derive(Debug)]
pub struct Routes {
    /// Tells these routes from any others in the process. It is never zero.
    serial: u64,
    corners: Vec<Corner>,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Table(RouteTable),
    Search(RouteSearch),
}

/// One who waits asks for the same routes on every tick, and so does a ghost that tries again.
#[derive(Clone, Copy, Default)]
struct Remembered {
    /// The routes, the two places and the limit.
    question: (u64, [u32; 5]),
    /// The corner of the first bend, and the length.
    answer: (u32, f32),
}

impl Routes {
    pub fn new(walls: &Polygons) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let (serial, mut corners) = (MADE.fetch_add(1, Ordering::Relaxed), corners(walls));
        let method = match walls.points <= FEW_POINTS {
            true => Method::Table(RouteTable::new(walls, &corners, serial)),
            false => Method::Search(RouteSearch::new(&mut corners)),
        };
        Self { serial, corners, method }
    }

    /// Whether there is a route that has a bend.
    pub fn joins(&self, walls: &Polygons, from: Point, to: Point) -> bool {
        match &self.method {
            Method::Table(table) if table.is_connected => [from, to]
                .into_iter()
                .all(|point| table.reaches_a_corner(walls, Point::new(point.x, point.y))),
            _ => self.detour(walls, from, to, f32::INFINITY).is_some(),
        }
    }

    /// The first bend and the length of the shortest route that has a bend.
    pub fn detour(
        &self,
        walls: &Polygons,
        from: Point,
        to: Point,
        limit: f32,
    ) -> Option<(Point, f32)> {
        thread_local!(static KNOWN: RefCell<Vec<Remembered>> = RefCell::default());
        let (room, limit) = match self.method {
            Method::Table(_) => (TABULATED, limit),
            Method::Search(_) => (SEARCHED, f32::INFINITY),
        };
        let question = (self.serial, [from.x, from.y, to.x, to.y, limit].map(f32::to_bits));
        let (first, length) = KNOWN.with_borrow_mut(|remembered| {
            remembered.resize(remembered.len().max(room), Remembered::default());
            let slot = &mut remembered[FxBuildHasher.hash_one(question) as usize & (room - 1)];
            if slot.question != question {
                let [from, to] = [from, to].map(|point| Point::new(point.x, point.y));
                let answer = match &self.method {
                    Method::Table(table) => table.detour(walls, from, to, limit),
                    Method::Search(search) => search.detour(walls, &self.corners, from, to),
                };
                *slot = Remembered { question, answer };
            }
            slot.answer
        });
        length.is_finite().then(|| (self.corners[first as usize].bend, length))
    }
}
