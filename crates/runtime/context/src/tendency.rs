//! The few named ways in which play differs from player to player. A persona has a number for
//! each, and a dial changes its odds.

use playalike_net::Shape;

use crate::Behavior;
use crate::steering::{ACT, STAY};

/// One kind of event of one output of one network.
#[derive(Clone, Debug)]
pub struct Tendency {
    pub name: String,
    pub network: usize,
    pub output: usize,
    pub kind: TendencyKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TendencyKind {
    /// Leaving the value at rest.
    Starting,
    /// Going back to it.
    Stopping,
    /// Going from one other value to another.
    Changing,
    /// Pressing the action key.
    Acting,
    /// How far an axis is from rest. It has no dial, which could give an agent a quicker hand than a player's.
    Size,
}

impl Behavior {
    pub fn tendencies(&self) -> Vec<Tendency> {
        use TendencyKind::*;
        let words = ["starting", "stopping", "changing", "acting", "size of"];
        let mut tendencies = Vec::new();
        for (network, plan) in self.networks.iter().enumerate() {
            for &output in plan.outputs.iter().filter(|_| !plan.is_instant && !self.decides(plan)) {
                let kinds: &[_] = match self.outputs[output].shape() {
                    _ if self.steering_of(output).is_some() => {
                        &[Starting, Stopping, Changing, Acting]
                    }
                    Shape::Choice(_) => &[Starting, Stopping, Changing],
                    Shape::Button => &[Starting, Stopping],
                    Shape::Axis | Shape::UnsteadyAxis => &[Size],
                };
                let (context, control) =
                    (self.context(plan.context).name, self.outputs[output].name);
                for &kind in kinds {
                    let name = match kind {
                        Acting => format!("{context}: acting"),
                        _ => format!("{context}: {} {control}", words[kind as usize]),
                    };
                    tendencies.push(Tendency { name, network, output, kind });
                }
            }
        }
        tendencies
    }
}

impl Tendency {
    /// Whether going from one code to the next is such an event. None if it could not have been.
    pub fn shows(&self, behavior: &Behavior, [before, now]: [usize; 2]) -> Option<bool> {
        let steering = behavior.steering_of(self.output);
        let is_active = |code: usize| code != STAY && (steering.is_none() || code != ACT);
        let goes_on = steering.map_or(now == before, |steering| steering.goes_on(now));
        match self.kind {
            TendencyKind::Starting => (!is_active(before)).then_some(is_active(now)),
            TendencyKind::Stopping => is_active(before).then_some(now == STAY),
            TendencyKind::Changing => is_active(before).then_some(is_active(now) && !goes_on),
            TendencyKind::Acting => Some(now == ACT),
            TendencyKind::Size => None,
        }
    }
}
