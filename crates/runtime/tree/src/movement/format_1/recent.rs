//! The network's delay line: what a walker's last moves came to, and how long things have taken.

use bytemuck::{Pod, Zeroable};
use playalike_scene::grid::{Cell, Heading};
use playalike_scene::{Point, Pose, Random, Terrain, View};

use super::{Effect, Goal, MoveChoice, facts};
use crate::choice::{Family, Feature};

const EFFECT_BITS: usize = 4;
const EFFECTS: [Effect; 7] = {
    use Effect::*;
    [Rested, Moved, Turned, Bumped, Collided, Missed, Acted]
};
/// How much of `bustle` each decision leaves.
const BUSTLE_KEPT: f32 = 0.93;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Spot([f32; 3]);

impl From<Pose> for Spot {
    fn from(pose: Pose) -> Self {
        Self([pose.position.x, pose.position.y, pose.facing.0])
    }
}

/// It starts as zeros. Times are in decisions.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RecentMoves {
    /// The newest is in the lowest bits.
    effects: u64,
    spot: Spot,
    neighbor: Spot,
    /// What the last move comes to if the walker's pose stays as it was, and if it moves.
    if_still: u16,
    if_moved: u16,
    /// From 1; or 0 for none.
    goal: u32,
    shortest_path: f32,
    /// Since the goal was shut, or since the tree last thought again about waiting for it.
    pub waited: u32,
    pub age: u32,
    pub since_key: u32,
    /// The rest before the last key, and the one before that.
    pub rests: [u32; 2],
    pub since_action: u32,
    pub since_goal: u32,
    pub since_progress: u32,
    pub in_range_for: u32,
    /// Of steps in one direction.
    pub run: u32,
    pub neighbor_still_for: u32,
    /// A digest of its words and flags.
    neighbor_state: u32,
    /// How often the neighbor has acted since the walker did.
    pub changes_noticed: u32,
    /// In degrees, from -180 to 180.
    pub last_turn: f32,
    /// The share of the latest decisions on which a key was pressed.
    pub bustle: f32,
    /// 1 if the goal or the neighbor has changed since `noticed` was read.
    pub(super) is_fresh: u64,
    pub(super) noticed: [f32; RecentMoves::MOST_NOTICES],
}

impl RecentMoves {
    pub const MOST_NOTICES: usize = 24;

    /// What came of the move so many decisions before the last.
    pub fn effect(&self, delay: usize) -> Effect {
        EFFECTS
            [(self.effects >> (delay * EFFECT_BITS)) as usize % (1 << EFFECT_BITS) % EFFECTS.len()]
    }

    /// Starts a decision, by hearing how the last one went.
    pub fn hear(&mut self, view: &View<'_>, has_acted: bool) {
        let (before, now) = (self.spot, Spot::from(view.pose));
        let is_first = self.age == 0;
        let turn = if is_first { 0.0 } else { libm::remainderf(now.0[2] - before.0[2], 360.0) };
        let effect = match EFFECTS[usize::from(self.if_still) % EFFECTS.len()] {
            _ if is_first => Effect::Rested,
            _ if has_acted => Effect::Acted,
            _ if before.0[..2] != now.0[..2] => EFFECTS[usize::from(self.if_moved) % EFFECTS.len()],
            Effect::Rested | Effect::Bumped if turn != 0.0 => Effect::Turned,
            futile => futile,
        };
        let has_rested = effect == Effect::Rested;
        if !has_rested {
            self.rests = [self.since_key, self.rests[0]];
            let keeps_on = turn.abs() < 10.0 && effect != Effect::Acted;
            self.run = if keeps_on { self.run.saturating_add(1) } else { 0 };
        }
        if turn != 0.0 {
            self.last_turn = turn;
        }
        self.effects = self.effects << EFFECT_BITS | effect as u64;
        self.since_key = if has_rested { self.since_key.saturating_add(1) } else { 0 };
        self.since_action = if has_acted { 0 } else { self.since_action.saturating_add(1) };
        self.bustle = BUSTLE_KEPT * self.bustle + (1.0 - BUSTLE_KEPT) * f32::from(!has_rested);
        (self.spot, self.age) = (now, self.age.saturating_add(1));
        (self.if_still, self.if_moved) = (Effect::Rested as u16, Effect::Moved as u16);
        if has_acted {
            (self.goal, self.changes_noticed, self.is_fresh) = (0, 0, 1);
        }
    }

    /// Whether the nearest other player on a grid has done something since the walker last acted
    /// or asked. That may change what is worth doing.
    pub fn notices_change(&mut self, view: &View<'_>) -> bool {
        let other =
            matches!(view.level.terrain, Terrain::Grid(_)).then(|| view.neighbor()).flatten();
        let facts = other.into_iter().flat_map(|other| facts(Family::Own, other));
        let state = Random::digest(facts.map(Feature::to_bits)) as u32;
        let has_changed = std::mem::replace(&mut self.neighbor_state, state) != state;
        let is_news = has_changed && self.since_action > 0 && self.age > 1;
        self.changes_noticed = self.changes_noticed.saturating_add(is_news.into());
        self.is_fresh |= u64::from(has_changed);
        is_news
    }

    /// Notes where this decision is bound, if anywhere.
    pub fn pursue(&mut self, goal: Option<&Goal>) {
        let id = goal.map_or(0, |goal| goal.entity.map_or(1, |entity| entity.0.wrapping_add(2)));
        if std::mem::replace(&mut self.goal, id) != id {
            (self.shortest_path, self.waited) = (f32::INFINITY, 0);
            (self.since_goal, self.in_range_for, self.is_fresh) = (0, 0, 1);
        } else {
            self.since_goal = self.since_goal.saturating_add(1);
        }
        let Some(goal) = goal else { return self.since_progress = 0 };
        self.waited = if goal.is_shut { self.waited.saturating_add(1) } else { 0 };
        self.in_range_for = if goal.is_in_range { self.in_range_for.saturating_add(1) } else { 0 };
        // While there is nothing to be done there, it does not matter where the walker waits.
        if goal.path < self.shortest_path || goal.is_shut {
            (self.shortest_path, self.since_progress) = (goal.path, 0);
        } else {
            self.since_progress = self.since_progress.saturating_add(1);
        }
    }

    pub(super) fn watch(&mut self, neighbor: Pose) {
        let is_still = std::mem::replace(&mut self.neighbor, neighbor.into()) == neighbor.into();
        self.neighbor_still_for =
            if is_still { self.neighbor_still_for.saturating_add(1) } else { 0 };
    }

    /// Ends a decision.
    pub fn make(&mut self, choice: MoveChoice, view: &View<'_>) {
        let [x, y, facing] = self.spot.0;
        let (if_still, if_moved) = match (choice, &view.level.terrain) {
            (MoveChoice::Stay, _) => (Effect::Rested, Effect::Moved),
            (MoveChoice::Use, _) => (Effect::Missed, Effect::Moved),
            (MoveChoice::Veer(parts), Terrain::Grid(grid)) => {
                let heading = Heading::nearest(playalike_scene::Degrees(facing)).turned(parts);
                let is_clear = grid.is_floor(Cell::at(Point::new(x, y)).toward(heading));
                (if is_clear { Effect::Collided } else { Effect::Bumped }, Effect::Moved)
            }
            (MoveChoice::Route, _) => (Effect::Bumped, Effect::Moved),
            _ => (Effect::Bumped, Effect::Turned),
        };
        (self.if_still, self.if_moved) = (if_still as u16, if_moved as u16);
    }
}
