//! A mesh knows nothing of other bodies, nor of a step that a body cannot climb. So one that gets nowhere steps aside.

use playalike::{Point, Seconds};

const PATIENCE: Seconds = Seconds(0.4);
const FIRST_SIDESTEP: Seconds = Seconds(0.2);
/// They grow longer, and after so many start again.
const MOST_TRIES: u32 = 8;

#[derive(Default)]
pub struct Sidestep {
    last_place: Point,
    blocked: Seconds,
    /// What is left of the sidestep that is under way.
    left: Seconds,
    /// Since it last walked freely for a while.
    tries: u32,
    free: Seconds,
}

impl Sidestep {
    /// Once a step. `stride` is how far the last one should have led.
    pub fn observe(&mut self, place: Point, stride: f32, interval: Seconds) {
        let is_blocked =
            std::mem::replace(&mut self.last_place, place).distance(place) < 0.2 * stride;
        self.left = self.left - interval;
        (self.blocked, self.free) = if is_blocked {
            (self.blocked + interval, Seconds(0.0))
        } else {
            (Seconds(0.0), self.free + interval)
        };
        if PATIENCE.reached_by(self.blocked) {
            self.tries = self.tries % MOST_TRIES + 1;
            (self.left, self.blocked) =
                (Seconds(FIRST_SIDESTEP.0 * f64::from(self.tries)), Seconds(0.0));
        } else if self.free > Seconds(4.0) {
            self.tries = 0;
        }
    }

    /// To the left and to the right in turn, and a little back.
    pub fn applied_to(&self, direction: Point) -> Point {
        let sine = if self.tries.is_multiple_of(2) { 0.96 } else { -0.96 };
        if self.left > Seconds(1e-6) { direction.rotated(sine, -0.28) } else { direction }
    }
}
