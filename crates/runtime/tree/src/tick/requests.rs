//! How a leaf asks the game to move or to act, and hears how that went.

use playalike_scene::Value;

use super::AgentState;
use crate::{Movement, NodeId, Order, Outcome, Status};

impl AgentState<'_> {
    /// The length of the route to the target, unless that is in range.
    pub fn way_left(&mut self, target: Value, range: Option<f32>) -> Option<f32> {
        self.work.aim = target.entity().or(self.work.aim);
        let path = self.view.path_to(target);
        let is_in_range = path <= range.unwrap_or(self.view.level.range());
        (!is_in_range).then_some(path)
    }

    pub(crate) fn move_to(&mut self, id: NodeId, target: Value, range: Option<f32>) -> Status {
        let was_refused = self.work.was_moving.take_if(|leaf| *leaf == id).is_some()
            && self.outcome == Outcome::Failed;
        let Some(path) = self.way_left(target, range) else { return Status::Success };
        match self.view.locate(target) {
            Some(goal) if !was_refused && path.is_finite() => {
                let toward = Movement::Toward { point: goal.position, entity: target.entity() };
                self.ask_to_move(id, toward);
                Status::Running
            }
            _ => Status::Failure,
        }
    }

    /// The first leaf to go somewhere has its way.
    pub fn ask_to_move(&mut self, id: NodeId, movement: Movement) {
        if !matches!(self.work.request.movement, Movement::Toward { .. }) {
            (self.work.request.movement, self.work.moving) = (movement, Some(id));
        }
    }

    /// Gives the order and runs, so that whatever follows sees the scene after the action. There is
    /// one order a tick, and a second leaf waits its turn.
    pub(crate) fn act(&mut self, id: NodeId, order: Order) -> Status {
        let is_gone = order.target.is_some_and(|target| self.view.scene.get(target).is_none());
        if is_gone && self.outcome == Outcome::Running {
            self.withdraw(id);
        }
        if let Some(status) = self.conclude(id) {
            return status;
        }
        if is_gone {
            return Status::Failure;
        }
        self.work.aim = order.target;
        if self.work.acting.is_none() {
            (self.work.request.order, self.work.acting) = (Some(order), Some(id));
        }
        Status::Running
    }

    /// How this leaf's last order stands, if it has one.
    pub fn conclude(&mut self, id: NodeId) -> Option<Status> {
        self.work.was_acting.take_if(|leaf| *leaf == id)?;
        Some(match self.outcome {
            Outcome::Done => Status::Success,
            Outcome::Running if self.work.acting.is_none() => {
                (self.work.request.keeps_acting, self.work.acting) = (true, Some(id));
                Status::Running
            }
            Outcome::Running | Outcome::Failed => Status::Failure,
        })
    }
}
