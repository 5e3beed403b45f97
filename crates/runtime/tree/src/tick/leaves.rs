//! The leaves that check, move and act.

use playalike_scene::Value;
use playalike_scene::expr::Variables;

use super::AgentState;
use crate::custom::CustomNode;
use crate::{Annotations, Kind, Movement, NodeId, NodeInfo, Order, Status, StatusPort};

impl AgentState<'_> {
    #[inline]
    pub(super) fn leaf(&mut self, id: NodeId, kind: &Kind) -> Status {
        match kind {
            Kind::Constant(status) => *status,
            Kind::Script { code, is_condition } => (self.passes(code) || !is_condition).into(),
            Kind::Check(condition) => self.holds(condition).into(),
            Kind::InRange { target, range } => {
                self.is_in_range(self.blackboard().get(*target), *range).into()
            }
            Kind::MoveTo { target, range } => {
                self.move_to(id, self.blackboard().get(*target), *range)
            }
            Kind::StepAside => {
                self.ask_to_move(id, Movement::Aside);
                Status::Success
            }
            Kind::WaitUntil { condition, .. } if self.holds(condition) => Status::Success,
            Kind::WaitUntil { make_room, .. } => {
                if *make_room {
                    self.ask_to_move(id, Movement::Aside);
                }
                Status::Running
            }
            Kind::Act { verb, target, .. } => {
                match target.map(|target| self.blackboard().get(target).entity()) {
                    Some(None) => self.conclude(id).unwrap_or(Status::Failure),
                    target => self.act(id, Order::new(*verb, target.flatten())),
                }
            }
            Kind::SetControlVar { value, into } => {
                let value = value.spelled(&self.view, &self.blackboard());
                self.set_spelled(*into, value);
                (value.0 != Value::Nothing).into()
            }
            _ => Status::Failure,
        }
    }

    /// A variable that names no status gives failure.
    pub(super) fn status(&self, port: StatusPort) -> Status {
        match port {
            StatusPort::Literal(status) => status,
            StatusPort::Variable(variable) => match self.blackboard().get(variable) {
                Value::Symbol(word) => Status::named(word.as_str()).unwrap_or(Status::Failure),
                _ => Status::Failure,
            },
        }
    }

    /// A trial is taken back, so it must not let the game's own code act or move.
    #[cold]
    pub(super) fn assume_active(
        &mut self,
        id: NodeId,
        node: &CustomNode,
        info: &NodeInfo,
    ) -> Option<Status> {
        let Annotations { moves, verbs, .. } = &info.annotations;
        (*moves || !verbs.is_empty()).then(|| {
            self.work.aim = node.target().and_then(|target| self.blackboard().get(target).entity());
            self.conclude(id).unwrap_or(Status::Running)
        })
    }
}
