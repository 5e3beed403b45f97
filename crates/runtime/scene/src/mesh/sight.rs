//! Where straight lines along the floor lead: one at a time, or all around a point.

use std::cell::RefCell;

use super::Doors;
use super::floor::{Floor, Spot};
use super::plane::{crossing, nearest_on, share_along, side};
use crate::Point;

/// How far a line gets.
pub struct Trace {
    /// Of its length.
    pub share: f32,
    /// The last that it enters.
    pub triangle: u32,
}

/// The directions between those of two points, from the right one to the left.
#[derive(Clone, Copy)]
pub struct Cone([Point; 2]);

/// Is given a triangle, and a test of whether a point in it can be seen.
pub type Viewer<'a> = dyn FnMut(u32, &dyn Fn(Point) -> bool) + 'a;

#[derive(Default)]
struct Scratch {
    /// For each triangle, the number of the last walk that entered it.
    entered: Vec<u64>,
    walk: u64,
    waiting: Vec<(u32, Option<Cone>)>,
}

impl Scratch {
    fn with<T>(floor: &Floor, first: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.entered.resize(scratch.entered.len().max(floor.faces.len()), 0);
            scratch.walk += 1;
            scratch.waiting.clear();
            scratch.enter(first);
            work(scratch)
        })
    }

    fn enter(&mut self, triangle: u32) {
        if std::mem::replace(&mut self.entered[triangle as usize], self.walk) != self.walk {
            self.waiting.push((triangle, None));
        }
    }
}

impl Floor {
    fn edges_of(&self, triangle: u32) -> [([Point; 2], Option<u32>); 3] {
        let (corners, face) = (self.corners_of(triangle), &self.faces[triangle as usize]);
        [0, 1, 2].map(|it| ([corners[it], corners[(it + 1) % 3]], face.neighbors[it]))
    }

    pub fn is_clear(&self, from: Spot, to: Spot, doors: Doors<'_>) -> bool {
        let mut arrives = false;
        let trace =
            self.trace_through(from, to.point, doors, &mut |it| arrives |= it == to.triangle);
        arrives && trace.share >= 1.0
    }

    pub fn trace(&self, from: Spot, to: Point, doors: Doors<'_>) -> Trace {
        self.trace_through(from, to, doors, &mut |_| {})
    }

    /// It enters every triangle that the line touches, so one that runs along an edge or through a vertex is no special case.
    pub fn trace_through(
        &self,
        from: Spot,
        to: Point,
        doors: Doors<'_>,
        visit: &mut dyn FnMut(u32),
    ) -> Trace {
        let (start, length) = (from.point, from.point.ground_distance(to));
        let (mut trace, mut first_door) = (Trace { share: 0.0, triangle: from.triangle }, 1.0f32);
        let is_at = |[a, b]: [Point; 2], point: Point| {
            nearest_on(a, b, point).ground_distance(point) <= self.tolerance
        };
        let meeting = |edge @ [a, b]: [Point; 2]| {
            let ([one, other], margin) =
                (edge.map(|it| side(start, to, it)), f64::from(self.tolerance * length));
            if one.min(other) > margin || one.max(other) < -margin {
                return None;
            }
            let across = (one * other < 0.0).then(|| a.lerp(b, (one / (one - other)) as f32));
            let touching = edge.into_iter().filter(|&it| is_at([start, to], it)).chain(across);
            let shares =
                touching.map(|it| share_along(start, to, it)).filter(|it| (0.0..=1.0).contains(it));
            let ends =
                [(start, 0.0), (to, 1.0)].into_iter().filter(|it| is_at(edge, it.0)).map(|it| it.1);
            shares.chain(ends).reduce(f32::max)
        };
        Scratch::with(self, from.triangle, |scratch| {
            while let Some((triangle, _)) = scratch.waiting.pop() {
                visit(triangle);
                let edges = self.edges_of(triangle);
                let mut farthest = if edges.iter().all(|&([a, b], _)| side(a, b, to) >= 0.0) {
                    1.0
                } else {
                    0.0f32
                };
                for (edge, neighbor) in edges {
                    if let Some(share) = meeting(edge) {
                        farthest = farthest.max(share);
                        neighbor.into_iter().for_each(|it| scratch.enter(it));
                    }
                }
                if farthest > trace.share {
                    trace = Trace { share: farthest, triangle };
                }
                for &index in
                    self.faces[triangle as usize].doors.iter().filter(|&&it| doors.is_shut(it))
                {
                    let door = &doors.all[index as usize];
                    // One that it only just reaches must still count.
                    let share =
                        crossing([start, to], [door.from, door.to]).map(|it| it.min(0.9999));
                    first_door = first_door.min(share.unwrap_or(1.0));
                }
            }
        });
        Trace { share: trace.share.min(first_door), ..trace }
    }

    /// Visits the triangles that can be seen from a spot. Doors are ignored.
    pub fn look_around(&self, from: Spot, visit: &mut Viewer<'_>) {
        let eye = from.point;
        let is_left = |ray: Point, point: Point| side(eye, ray, point) > 0.0;
        // A mesh that overlaps itself on one floor could be gone through in very many ways.
        let mut visits_left = 64 * self.faces.len();
        Scratch::with(self, from.triangle, |scratch| {
            while let Some((triangle, cone)) = scratch.waiting.pop().filter(|_| visits_left > 0) {
                visits_left -= 1;
                visit(triangle, &|point| {
                    cone.is_none_or(|Cone([right, left])| {
                        side(eye, right, point) >= 0.0 && !is_left(left, point)
                    })
                });
                for ([a, b], neighbor) in self.edges_of(triangle) {
                    let Some(neighbor) = neighbor else { continue };
                    if cone.is_none()
                        && nearest_on(a, b, eye).ground_distance(eye) <= self.tolerance
                    {
                        scratch.enter(neighbor);
                    } else if is_left(a, b) {
                        let Cone([right, left]) = cone.unwrap_or(Cone([a, b]));
                        let [right, left] = [
                            if is_left(right, a) { a } else { right },
                            if is_left(b, left) { b } else { left },
                        ];
                        scratch.waiting.extend(
                            is_left(right, left).then_some((neighbor, Some(Cone([right, left])))),
                        );
                    }
                }
            }
        });
    }
}
