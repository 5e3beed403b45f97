//! An agent that plays by a model: one block of bytes with the tree's memory and, if the model has
//! learned, the agent's habits and its [`Tail`].

use std::cell::Cell;

use playalike_scene::{Random, Value};

use crate::block::Stored;
use crate::choice::{Habits, Situation};
use crate::modifiers::{Answer, AsWritten, Form, Mind, Occasion};
use crate::{Input, Intent, Model, NodeId, Order, Outcome, Scratch};

/// The random stream and the seconds since the last action that worked; then the verb and the
/// target of the order whose outcome is awaited.
type Tail = ((u64, f64), (Value, Value));

#[derive(Default)]
struct Workspace {
    situation: Situation,
    probabilities: Vec<f64>,
}

impl Model {
    fn has_learned(&self) -> bool {
        self.tree.sites().len() > 0
    }

    pub fn new_agent(&self, seed: u64) -> Box<[u8]> {
        let mut block = self.tree.new_memory();
        if self.has_learned() {
            let tail = block.len() + Habits::bytes(&self.tree);
            block.resize(tail + Tail::BYTES, 0);
            seed.store(&mut block, tail);
        }
        block.into()
    }

    /// Ticks an agent that [`Self::new_agent`] made.
    pub fn tick(&self, agent: &mut [u8], input: Input<'_>) -> Intent {
        thread_local!(static SHARED: Cell<Option<Box<(Scratch, Workspace)>>> = const { Cell::new(None) });
        // Taken rather than borrowed, so that a custom leaf may tick another agent.
        let mut shared = SHARED.take().unwrap_or_default();
        let (scratch, workspace) = &mut *shared;
        let intent = if self.has_learned() {
            self.tick_learned(agent, input, scratch, workspace)
        } else {
            self.tree.tick(NodeId::ROOT, agent, input, &mut AsWritten, scratch).intent
        };
        SHARED.set(Some(shared));
        intent
    }

    fn tick_learned(
        &self,
        agent: &mut [u8],
        input: Input<'_>,
        scratch: &mut Scratch,
        workspace: &mut Workspace,
    ) -> Intent {
        let (memory, rest) = agent.split_at_mut(self.tree.memory_bytes());
        let (habits, tail) = rest.split_at_mut(Habits::bytes(&self.tree));
        let ((random, fruitless), (verb, target)) = Tail::load(tail, 0);
        let ordered = if let Value::Symbol(verb) = verb {
            Some(Order::new(verb, target.entity()))
        } else {
            None
        };
        let has_failed = input.outcome == Outcome::Failed;
        let under_way = ordered.filter(|_| input.outcome == Outcome::Running);
        let (mut habits, starts_step) = (Habits(habits), has_failed || ordered != under_way);
        if starts_step {
            habits.end_step(ordered.filter(|_| !has_failed));
        }
        habits.begin_tick(starts_step);
        let fruitless =
            if ordered.is_some() && !has_failed { 0.0 } else { fruitless + input.elapsed.0 };
        let is_stuck = fruitless > self.stuck_after.0;
        let mut mind = Learned { model: self, habits, random: Random(random), workspace, is_stuck };
        let intent = self.tree.tick(NodeId::ROOT, memory, input, &mut mind, scratch).intent;
        if under_way.is_some() && !intent.keeps_acting {
            mind.habits.end_step(under_way);
        }
        let ordered = intent.order.or(under_way.filter(|_| intent.keeps_acting));
        let verb = ordered.map_or(Value::Nothing, |order| Value::Symbol(order.verb));
        let target = ordered.and_then(|order| order.target).map_or(Value::Nothing, Value::Entity);
        ((mind.random.0, fruitless), (verb, target)).store(tail, 0);
        intent
    }
}

/// Answers by drawing from the model's policies.
struct Learned<'a> {
    model: &'a Model,
    habits: Habits<'a>,
    random: Random,
    workspace: &'a mut Workspace,
    is_stuck: bool,
}

impl Mind for Learned<'_> {
    fn answer(&mut self, occasion: &Occasion<'_>) -> Answer {
        let form = occasion.tree.site(occasion.site).form;
        // Every sample ends in an action, so none shows the way out of a wait that never ends. The
        // designer's tree knows it, and a restart can only help.
        let strength = self.model.strengths[occasion.site.index()];
        let is_off = strength == 0.0 || self.model.entry(occasion.site).interventions == 0;
        if self.is_stuck && form != Form::Rate || is_off {
            return Answer::AsWritten;
        }
        let Workspace { situation, probabilities } = self.workspace;
        situation.observe(occasion, &self.habits);
        let answer = self.model.policy(occasion.site).draw(
            form,
            strength,
            situation,
            &mut self.random,
            probabilities,
        );
        self.habits.note_answer(occasion, situation, answer);
        answer
    }
}
