//! Reads a player's `move` at each decision: from their keys, or else from their positions.

use playalike_context::{Move, Steering};
use playalike_scene::recording::Recording;
use playalike_scene::{Attributes, EntityId, Point, Pose, Seconds, Value, View};

use super::goals::{Goals, track};

/// A smaller share of a stride is drift, and a smaller tilt of a stick is none.
const DEAD_ZONE: f32 = 0.2;

pub struct Moves<'a> {
    pub steering: &'a Steering,
    pub goals: &'a Goals,
    source: &'a Recording,
    poses: Vec<Option<Pose>>,
    interval: Seconds,
}

impl<'a> Moves<'a> {
    pub fn new(
        steering: &'a Steering,
        goals: &'a Goals,
        source: &'a Recording,
        player: EntityId,
        interval: Seconds,
    ) -> Self {
        Self { steering, goals, source, poses: track(source, player), interval }
    }

    /// Where the direction keys point, if any was ever given.
    pub fn stick(&self, held: &Attributes) -> Option<Point> {
        let keys = self
            .steering
            .keys
            .filter(|keys| keys.iter().any(|it| held.get(it.control) != Value::Nothing))?;
        let [right, down, left, up] = keys.map(|key| key.pressure(held.get(key.control)));
        Some(Point::new(right - left, down - up))
    }

    /// The move of the decision at `now`, which sees `tick`, and whether an action came of it.
    pub fn at(&self, tick: usize, now: f64, view: &View<'_>, held: &Attributes) -> (Move, bool) {
        let (ticks, end) = (&self.source.ticks, now + self.interval.0);
        let after = ticks.partition_point(|it| it.time.0 < end).min(ticks.len() - 1);
        let is_nearer = end - ticks[after.saturating_sub(1)].time.0 < ticks[after].time.0 - end;
        let next = after.saturating_sub(is_nearer.into()).max(tick);
        let acts = self.goals.all[tick..next].iter().any(|goal| goal.acts);
        let pose = self.poses[next].unwrap_or(view.pose);
        let stride = self.goals.speed * self.interval.0 as f32;
        let shown = self.steering.inferred(view.pose, pose, DEAD_ZONE * stride);
        let made = match self.stick(held).filter(|_| self.steering.directions.is_some()) {
            _ if acts => Move::Act,
            Some(stick) if stick.distance(Point::default()) > DEAD_ZONE => {
                Move::Along(Point::default().direction(stick))
            }
            _ if self.steering.directions.is_none() && self.follows_route(tick, view, pose) => {
                Move::Route
            }
            _ => shown,
        };
        let presses =
            self.steering.act_key.is_some_and(|key| key.pressure(held.get(key.control)) > 0.0);
        (if presses && made == Move::Stay { Move::Act } else { made }, acts)
    }

    /// What the tree would do by the game's routes, without any pause.
    pub fn scripted(&self, tick: usize, view: &View<'_>) -> Move {
        let goal = self.goals.all[tick];
        match goal.target.map(|target| view.path_to(target)).filter(|path| path.is_finite()) {
            None => Move::Stay,
            Some(path) if goal.acts || goal.needs_key && path <= view.level.range() => Move::Act,
            Some(_) => Move::Route,
        }
    }

    /// A step around a corner leaves the route's first direction, and is still on the route.
    fn follows_route(&self, tick: usize, view: &View<'_>, after: Pose) -> bool {
        let step = view.pose.position.ground_distance(after.position);
        let goal = self.goals.all[tick].target.and_then(|target| view.locate(target));
        goal.is_some_and(|goal| {
            let [before, left] =
                [view.pose, after].map(|it| view.navigator().path(it, goal.position));
            step > DEAD_ZONE * self.goals.speed * self.interval.0 as f32
                && before - left > 0.99 * step
        })
    }
}
