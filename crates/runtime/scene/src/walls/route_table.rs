//! Routes among a few walls, from a table of the lengths between all their corners.

use std::array::from_fn;
use std::cell::RefCell;

use super::corners::Corner;
use super::polygons::{Polygons, side};
use crate::Point;

/// Corners are tested in groups of so many, which the compiler turns into vector instructions.
const LANES: usize = 8;

type Lanes<T = f32> = [T; LANES];

/// A part of each of a group's items. Spare lanes are no number, and so pass no test.
fn lanes<T>(group: &[T], part: impl Fn(&T) -> f32) -> Lanes {
    std::array::from_fn(|lane| group.get(lane).map_or(f32::NAN, &part))
}

#[derive(Clone, Debug)]
pub struct RouteTable {
    serial: u64,
    bends: Vec<Point>,
    groups: Vec<Corners>,
    /// From each corner to each group.
    lengths: Vec<Lanes>,
    /// Whether every corner has a route to every other.
    pub is_connected: bool,
}

/// For the tips, each of their neighbors and the bends: the x and the y.
#[derive(Clone, Debug)]
struct Corners([[Lanes; 2]; 4]);

/// The routes from one place to every corner. An agent asks for many from where it stands.
#[derive(Default)]
struct Fan {
    /// The routes, the place, and the longest first leg that counts.
    origin: Option<(u64, Point, f32)>,
    lengths: Vec<Lanes>,
    /// The corner at which each first bends.
    firsts: Vec<Lanes<u32>>,
    /// The groups that have a corner within the limit.
    near: Vec<usize>,
    /// Scratch: for each of those, the whole length of a route that ends by each corner.
    exits: Vec<Lanes>,
}

impl Corners {
    fn new(corners: &[Corner]) -> Self {
        let parts = |it: &Corner| [it.tip, it.neighbors[0], it.neighbors[1], it.bend];
        Self(from_fn(|part| {
            [lanes(corners, |it| parts(it)[part].x), lanes(corners, |it| parts(it)[part].y)]
        }))
    }

    /// The distance to each bend. It is infinite unless a line from here would graze the corner, as
    /// any that bends around it does, or the place is inside a wall.
    #[inline(always)]
    fn legs(&self, from: Point, is_inside: bool) -> Lanes {
        let mut legs = [0.0; LANES];
        for (lane, leg) in legs.iter_mut().enumerate() {
            let point = |part: usize| Point::new(self.0[part][0][lane], self.0[part][1][lane]);
            let grazes = side(from, point(0), point(1)) * side(from, point(0), point(2)) >= 0.0;
            let length = from.distance(point(3));
            let counts = grazes & (length > 0.0) | is_inside & (length >= 0.0);
            *leg = if counts { length } else { f32::INFINITY };
        }
        legs
    }
}

impl RouteTable {
    pub fn new(walls: &Polygons, corners: &[Corner], serial: u64) -> Self {
        let direct = |from: Point, to: Point| {
            if walls.is_clear(from, to) { from.distance(to) } else { f32::INFINITY }
        };
        let from_one = |from: Point| corners.iter().map(move |to| direct(from, to.bend));
        let mut lengths = Vec::from_iter(corners.iter().flat_map(|from| from_one(from.bend)));
        let count = corners.len();
        for middle in 0..count {
            let onward = lengths[middle * count..][..count].to_vec();
            for row in lengths.chunks_mut(count) {
                let there = row[middle];
                row.iter_mut().zip(&onward).for_each(|(best, rest)| *best = best.min(there + rest));
            }
        }
        let rows = lengths.chunks(count.max(1)).flat_map(|row| row.chunks(LANES));
        Self {
            serial,
            is_connected: lengths.iter().all(|length| length.is_finite()),
            bends: corners.iter().map(|corner| corner.bend).collect(),
            groups: corners.chunks(LANES).map(Corners::new).collect(),
            lengths: rows
                .map(|part| from_fn(|lane| *part.get(lane).unwrap_or(&f32::INFINITY)))
                .collect(),
        }
    }

    /// Whether a route from here could bend anywhere.
    pub fn reaches_a_corner(&self, walls: &Polygons, from: Point) -> bool {
        let is_inside = walls.is_solid(from);
        let legs = self.groups.iter().flat_map(|corners| corners.legs(from, is_inside));
        legs.zip(&self.bends).any(|(leg, &bend)| leg.is_finite() && walls.is_clear(from, bend))
    }

    /// The corner of the first bend, and the length. That is infinite if it is over the `limit`.
    pub fn detour(&self, walls: &Polygons, from: Point, to: Point, limit: f32) -> (u32, f32) {
        thread_local!(static FAN: RefCell<Fan> = RefCell::default());
        FAN.with_borrow_mut(|fan| {
            let origin = Some((self.serial, from, limit));
            if std::mem::replace(&mut fan.origin, origin) != origin {
                self.fan_out(walls, from, limit, fan);
            }
            self.search(walls, to, limit.min(f32::MAX), fan)
        })
    }

    fn search(&self, walls: &Polygons, to: Point, limit: f32, fan: &mut Fan) -> (u32, f32) {
        let is_inside = walls.is_solid(to);
        fan.exits.clear();
        fan.exits.extend(fan.near.iter().map(|&group| {
            let (legs, so_far) = (self.groups[group].legs(to, is_inside), fan.lengths[group]);
            from_fn(|lane| so_far[lane] + legs[lane])
        }));
        // Sight is the dear test, and one of the shortest nearly always passes it.
        loop {
            let lesser = |one: f32, other: f32| if other < one { other } else { one };
            let mut least = [f32::INFINITY; LANES];
            for lengths in &fan.exits {
                (0..LANES).for_each(|lane| least[lane] = lesser(least[lane], lengths[lane]));
            }
            let (length, exits) =
                (least.into_iter().fold(f32::INFINITY, lesser), fan.exits.as_flattened_mut());
            let shortest = (length <= limit).then(|| exits.iter().position(|&exit| exit == length));
            let Some(exit) = shortest.flatten() else { return (0, f32::INFINITY) };
            let corner = fan.near[exit / LANES] * LANES + exit % LANES;
            if walls.is_clear(to, self.bends[corner]) {
                return (fan.firsts.as_flattened()[corner], length);
            }
            exits[exit] = f32::INFINITY;
        }
    }

    fn fan_out(
        &self,
        walls: &Polygons,
        from: Point,
        limit: f32,
        Fan { lengths, firsts, near, .. }: &mut Fan,
    ) {
        let (groups, is_inside) = (self.groups.len(), walls.is_solid(from));
        lengths.clear();
        lengths.resize(groups, [f32::INFINITY; LANES]);
        firsts.resize(groups, [0; LANES]);
        let legs = self.groups.iter().flat_map(|corners| corners.legs(from, is_inside));
        for (corner, leg) in legs.enumerate() {
            if !leg.is_finite() || leg > limit || !walls.is_clear(from, self.bends[corner]) {
                continue;
            }
            let ways = lengths.iter_mut().zip(&mut *firsts).zip(&self.lengths[corner * groups..]);
            for ((lengths, firsts), rest) in ways {
                for lane in 0..LANES {
                    let is_shorter = leg + rest[lane] < lengths[lane];
                    lengths[lane] = if is_shorter { leg + rest[lane] } else { lengths[lane] };
                    firsts[lane] = if is_shorter { corner as u32 } else { firsts[lane] };
                }
            }
        }
        near.clear();
        near.extend(
            (0..groups).filter(|&group| lengths[group].iter().any(|&length| length <= limit)),
        );
    }
}
