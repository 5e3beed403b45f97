//! How a leaf asks the game to move or to act, and hears how that went.

use playalike_scene::Value;

use super::AgentState;
use crate::{Movement, NodeId, Order, Outcome, Status};

impl AgentState<'_> {
    pub fn is_in_range(&mut self, target: Value, range: Option<f32>) -> bool {
        self.work.aim = target.entity().or(self.work.aim);
        let range = range.unwrap_or(self.view.level.range());
        let goal = self.view.locate(target);
        goal.is_some_and(|goal| {
            self.view.navigator().is_within(self.view.pose, goal.position, range)
        })
    }

    pub(crate) fn move_to(&mut self, id: NodeId, target: Value, range: Option<f32>) -> Status {
        let was_refused = self.work.was_moving.take_if(|leaf| *leaf == id).is_some()
            && self.outcome == Outcome::Failed;
        if self.is_in_range(target, range) {
            return Status::Success;
        }
        match self.view.locate(target).map(|goal| goal.position) {
            Some(point)
                if !was_refused && self.view.navigator().leads_to(self.view.pose, point) =>
            {
                self.ask_to_move(id, Movement::Toward { point, entity: target.entity() });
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
