//! Follows a route, ten corrections a second, and remembers which links let it down.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::{Graph, Place, Way};
use super::ground::air_push;
use super::{RUNNING_SPEED, Routes, STEP_HEIGHT};
use crate::senses::Body;

/// Seconds without reaching another place, after which a link has failed.
const PATIENCE: f32 = 1.2;
const PATIENCE_IN_FLIGHT: f32 = 3.0;
const PATIENCE_AT_LIFT: f32 = 7.0;
const REMEMBERED_MISHAPS: usize = 48;
/// How many places ahead it may skip to, steer at, and look at.
const SKIP: usize = 5;
const LEAD: usize = 2;
const GAZE: usize = 6;

/// What to do until the next frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Course {
    /// A direction, or zero to stand.
    pub push: Vec2,
    pub gaze: Vec3,
    pub jumps: bool,
}

#[derive(Clone, Debug)]
pub struct PathFollower {
    pub graph: Arc<Graph>,
    /// What is left of the route. It has reached the first place, and is bound for the second.
    path: Vec<(Place, Way)>,
    /// Beyond the last place.
    goal: Vec3,
    waited: f32,
    has_left_ground: bool,
    mishaps: Vec<(Place, Place)>,
}

impl PathFollower {
    pub fn new(graph: Arc<Graph>) -> Self {
        let (path, mishaps) = Default::default();
        Self { graph, path, goal: Vec3::ZERO, waited: 0.0, has_left_ground: false, mishaps }
    }

    /// Sets out for the goal that `choose` finds among the routes from here.
    pub fn plan(
        &mut self,
        body: &Body,
        choose: impl FnOnce(&mut Routes<'_>) -> Option<(Place, Vec3)>,
    ) -> bool {
        let planned = self.graph.place_at(body.position).and_then(|here| {
            let mut routes = Routes::new(&self.graph, here, &self.mishaps);
            choose(&mut routes).map(|(place, goal)| (routes.path_to(place), goal))
        });
        (self.path, self.goal) = planned.unwrap_or_default();
        (self.waited, self.has_left_ground) = (0.0, false);
        !self.path.is_empty()
    }

    pub fn head_for(&mut self, body: &Body, goal: Vec3) -> bool {
        let place = self.graph.place_at(goal);
        self.plan(body, |routes| {
            let place = place.filter(|&place| routes.any(|(reached, _)| reached == place))?;
            Some((place, goal))
        })
    }

    /// Gives up the route, and blames the link that it is on.
    pub fn give_up(&mut self) {
        if let [(from, _), (to, _), ..] = self.path[..] {
            self.mishaps.truncate(REMEMBERED_MISHAPS);
            self.mishaps.insert(0, (from, to));
        }
        self.path.clear();
    }

    /// None once it has arrived, or if there is no way.
    pub fn steer(&mut self, body: &Body, elapsed: f32) -> Option<Course> {
        self.path.first()?;
        self.waited += elapsed;
        self.advance(body);
        if self.is_lost(body) {
            if self.waited > PATIENCE || self.path.get(1).is_some_and(|&(_, way)| way != Way::Walk)
            {
                self.give_up();
            }
            self.head_for(body, self.goal).then_some(())?;
        }
        let (at, velocity) = (body.position, body.state.velocity.unwrap_or(body.velocity));
        let spot = |index: usize| {
            self.path.get(index).map_or(self.goal, |&(place, _)| self.graph.position(place))
        };
        let run_to = |point: Vec3| {
            (point - at).xy().normalize_or_zero() * RUNNING_SPEED * 1.6 - velocity.xy() * 0.6
        };
        let is_grounded = body.is_on_ground();
        let mut course = Course { push: run_to(spot(1)), gaze: spot(GAZE), jumps: false };
        match self.path.get(1).map(|&(_, way)| way) {
            None if at.xy().distance(self.goal.xy()) < 20.0 || self.waited > PATIENCE => {
                self.path.clear();
                return None;
            }
            None => {}
            Some(Way::Walk) => {
                let coming = self.path[1..].iter().take(LEAD);
                let walked = coming.take_while(|&&(_, way)| way == Way::Walk).count();
                let raised = |point: Vec3| point.with_z(point.z.max(at.z) + STEP_HEIGHT);
                let lead = (2..=walked).rev().find(|&index| {
                    self.graph.ground.is_clear(at + Vec3::Z * STEP_HEIGHT, raised(spot(index)))
                });
                course.push = run_to(spot(lead.unwrap_or(1)));
            }
            Some(Way::Lift) if at.z < spot(1).z - 20.0 => {
                course.push = air_push(at, velocity, spot(0))
            }
            Some(Way::Lift) => {}
            Some(Way::JumpPad | Way::Teleporter) if !self.has_left_ground => {
                course.push = run_to(spot(0))
            }
            Some(_) if !is_grounded => course.push = air_push(at, velocity, spot(1)),
            Some(Way::Jump) => {
                // It runs up to the last moment, unless the jump is onto a ledge.
                let direction = (spot(1) - spot(0)).xy().normalize_or_zero();
                course.jumps = (at + velocity * elapsed / 2.0 - spot(0)).xy().dot(direction) > -8.0;
            }
            Some(_) => {}
        }
        Some(course)
    }

    fn advance(&mut self, body: &Body) {
        let at = body.position;
        let rising = body.state.velocity.is_some_and(|velocity| velocity.z > 100.0);
        let is_grounded = body.is_on_ground();
        let distance = |index: usize| {
            let offset = self.graph.position(self.path[index].0) - at;
            offset.xy().length() + 2.0 * (offset.z.abs() - 20.0).max(0.0)
        };
        let way = self.path.get(1).map_or(Way::Walk, |&(_, way)| way);
        self.has_left_ground |=
            if way == Way::JumpPad { rising } else { way != Way::Walk && !is_grounded };
        // It skips along a walk, and past the end of any other link once that is over.
        let ahead =
            self.path.iter().skip(2).take(SKIP).take_while(|&&(_, way)| way == Way::Walk).count();
        let may_skip = way == Way::Walk || is_grounded;
        let candidates = if may_skip { 0..(2 + ahead).min(self.path.len()) } else { 0..1 };
        let nearest = candidates
            .min_by(|&first, &second| distance(first).total_cmp(&distance(second)))
            .unwrap_or(0);
        // A jump pad takes its passenger off the last place before they are quite on it.
        let mut next = self.path.iter().take(4);
        let pad =
            next.position(|&(_, way)| way == Way::JumpPad).filter(|&index| index > 1 && rising);
        let reached = pad
            .map(|index| index - 1)
            .or((nearest > 0 && distance(nearest) < 64.0).then_some(nearest));
        if let Some(index) = reached {
            self.path.drain(..index);
            self.path[0].1 = Way::Walk;
            (self.waited, self.has_left_ground) = (0.0, pad.is_some());
        }
    }

    fn is_lost(&self, body: &Body) -> bool {
        let is_grounded = body.is_on_ground();
        let strayed = self.graph.position(self.path[0].0) - body.position;
        let has_lift = |place| self.graph.ground.lift_under(self.graph.position(place)).is_some();
        let is_at_lift = || self.path.iter().take(3).any(|&(place, _)| has_lift(place));
        match self.path.get(1).map(|&(_, way)| way) {
            None => is_grounded && strayed.length() > 128.0,
            Some(Way::Lift) => self.waited > PATIENCE_AT_LIFT || strayed.xy().length() > 192.0,
            Some(_) if is_at_lift() => {
                self.waited > PATIENCE_AT_LIFT || strayed.xy().length() > 96.0
            }
            Some(Way::Walk) => {
                self.waited > PATIENCE
                    || is_grounded && (strayed.xy().length() > 96.0 || strayed.z.abs() > 56.0)
            }
            Some(_) => self.waited > PATIENCE_IN_FLIGHT || is_grounded && self.has_left_ground,
        }
    }
}
