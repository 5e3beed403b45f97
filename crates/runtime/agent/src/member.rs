use playalike_scene::{Level, Seconds, Symbol, Value};
use playalike_tree::{Intent, Outcome};

use crate::{Agent, Job};

/// An agent in a [`Crowd`](crate::Crowd), with what it wants and what it is to hear.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) agent: Agent,
    intent: Intent,
    /// What it has been told since its last decision, and whether that is how the decision ended.
    report: Option<Outcome>,
    is_settled: bool,
    /// Whether that decision started an action or went on with one, once its intent no longer tells.
    was_acting: bool,
    has_decided: bool,
}

impl Member {
    pub(crate) fn new(agent: Agent) -> Self {
        let (intent, report, is_settled, has_decided) = Default::default();
        // One that was restored may be in the middle of an action.
        Self { agent, intent, report, is_settled, was_acting: true, has_decided }
    }

    /// Its agent, for its entity and its controls, or to save it.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// As [`Agent::pressed`].
    pub fn pressed(&mut self, control: Symbol, value: Value) {
        self.agent.pressed(control, value);
    }

    /// Whether it decided on the crowd's last tick.
    pub fn has_decided(&self) -> bool {
        self.has_decided
    }

    /// What it wants in this frame. Between decisions it goes on moving, and keeps to an action that is
    /// reported as running. An order comes only once.
    pub fn intent(&self) -> &Intent {
        &self.intent
    }

    /// Tells it how its intent is going, in any frame or in each. It hears at its next decision how
    /// its action or routine ended, or that a move failed. Without a report, a new order or a move counts as done.
    pub fn report(&mut self, outcome: Outcome) {
        if !self.is_settled {
            self.report = Some(outcome);
            let has_work = self.is_acting() || self.intent.routine.is_some();
            self.is_settled = outcome == Outcome::Failed || has_work && outcome == Outcome::Done;
        }
        if !self.has_decided {
            self.follow_report();
        }
    }

    /// Between decisions, it asks only for what has not ended.
    fn follow_report(&mut self) {
        self.intent.keeps_acting = self.was_acting && self.outcome() == Outcome::Running;
        self.intent.routine.take_if(|_| self.is_settled);
    }

    /// What it is to hear at its next decision. Save this beside its agent, and report it after loading.
    pub fn outcome(&self) -> Outcome {
        self.report.unwrap_or(if self.intent.keeps_acting {
            Outcome::Running
        } else {
            Outcome::Done
        })
    }

    fn is_acting(&self) -> bool {
        if self.has_decided {
            self.intent.order.is_some() || self.intent.keeps_acting
        } else {
            self.was_acting
        }
    }

    pub(crate) fn decide<'a>(&'a mut self, level: &'a Level, elapsed: Seconds) -> Job<'a> {
        let outcome = self.outcome();
        (self.report, self.is_settled, self.has_decided) = (None, false, true);
        Job { agent: &mut self.agent, level, elapsed, outcome, intent: &mut self.intent }
    }

    /// Takes out of a new intent what is meant for one frame.
    pub(crate) fn go_on(&mut self) {
        self.was_acting = self.is_acting();
        self.follow_report();
        if self.intent.order.take().is_some() {
            (self.intent.point, self.intent.args) = Default::default();
        }
        (self.intent.fumbles, self.has_decided) = (false, false);
    }
}
