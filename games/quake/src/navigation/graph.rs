use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::ground::Ground;
use crate::map::{Bounds, Contents};

/// The side of the squares in which places are sought: a player's own width.
pub(super) const CELL: f32 = 32.0;

/// Somewhere to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub(super) u32);

/// How to get from one place to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Walk,
    Jump,
    Drop,
    JumpPad,
    Lift,
    Teleporter,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: Place,
    pub way: Way,
    /// In units walked.
    pub cost: f32,
}

#[derive(Debug)]
pub struct Graph {
    pub(super) ground: Ground,
    pub(super) positions: Vec<Vec3>,
    pub(super) links: Vec<Vec<Link>>,
    pub(super) cells: FxHashMap<IVec2, Vec<Place>>,
    /// Where to wander: each place as often as the teacher was there, or else every one once.
    pub haunts: Vec<Place>,
}

pub(super) fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

impl Graph {
    pub fn position(&self, place: Place) -> Vec3 {
        self.positions[place.0 as usize]
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.positions.len() as u32).map(Place)
    }

    /// Whether a point is in or beside a lift's shaft, where one may have to wait.
    pub fn is_at_lift(&self, point: Vec3) -> bool {
        let near = Bounds { low: Vec3::new(-32.0, -32.0, -1e4), high: Vec3::new(32.0, 32.0, 32.0) }
            .moved(point);
        let mut lifts = self.ground.lifts.iter();
        lifts.any(|lift| lift.deck.touches(near) && point.z < lift.deck.high.z + lift.rise - 32.0)
    }

    /// Those in the square of a point and in the squares up to `cells` around it.
    pub(super) fn around(&self, point: Vec3, cells: i32) -> impl Iterator<Item = Place> {
        let center = cell_of(point.xy());
        let squares = (-cells..=cells).flat_map(move |x| {
            (-cells..=cells).map(move |y| center.saturating_add(IVec2::new(x, y)))
        });
        squares.filter_map(|square| self.cells.get(&square)).flatten().copied()
    }

    /// The nearest place that no wall parts from a point. One below counts before one above.
    pub fn place_at(&self, point: Vec3) -> Option<Place> {
        let remoteness = |&place: &Place| {
            let offset = self.position(place) - point;
            offset.xy().length() + if offset.z > 20.0 { 3.0 * offset.z } else { offset.z.abs() }
        };
        let is_open = |&place: &Place| {
            let to = self.position(place);
            self.ground.solids.trace(point, to, Bounds::POINT, Contents::STOPS_PLAYERS).is_none()
        };
        [1, 5].into_iter().find_map(|cells| {
            let mut near: Vec<Place> = self.around(point, cells).collect();
            near.sort_by(|first, second| remoteness(first).total_cmp(&remoteness(second)));
            near.into_iter().find(is_open)
        })
    }
}
