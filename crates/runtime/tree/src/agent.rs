//! An agent that plays by a model: one block of bytes with the tree's memory and, if the model has
//! learned, the agent's habits, its [`Tail`] and its walker's memory.

use std::cell::Cell;
use std::ops::Range;

use playalike_scene::{EntityId, Random, Value};

use crate::block::Stored;
use crate::choice::{Habits, Situation};
use crate::modifiers::{Answer, AsWritten, DecisionPoint, Form, ModifierDecider, SiteId};
use crate::movement::{self, Ground, SamplingOptions, Walker};
use crate::{Dial, Input, Intent, Model, NodeId, Order, Outcome, Persona, Scratch};

/// The place of its persona in the cast, from 0 to 1, and the step's dice; the random stream and the
/// seconds since the last action that worked; then the verb and the target of the order whose outcome is awaited.
type Tail = ((f64, u64), ((u64, f64), (Value, Value)));

#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    situation: Situation,
    probabilities: Vec<f64>,
    parameters: crate::parameters::Workspace,
    keys: movement::Workspace,
}

thread_local!(static SHARED: Cell<Option<Box<Workspace>>> = const { Cell::new(None) });

/// The thread's workspace. It is taken rather than borrowed, so that a custom leaf may tick another
/// agent, and goes back when dropped, so that the intent need not be copied meanwhile.
struct Loan(Option<Box<Workspace>>);

impl Drop for Loan {
    #[inline]
    fn drop(&mut self) {
        SHARED.set(self.0.take());
    }
}

impl Model {
    fn has_learned(&self) -> bool {
        self.tree.sites().len() > 0 || !self.movements.is_empty() || !self.parameters.is_empty()
    }

    fn tail(&self, agent: &[u8]) -> usize {
        agent.len() - self.walkers_bytes() - Tail::BYTES
    }

    fn walkers_bytes(&self) -> usize {
        if self.movements.is_empty() { 0 } else { Walker::BYTES }
    }

    pub fn new_agent(&self, seed: u64) -> Box<[u8]> {
        let mut block = self.tree.new_memory();
        if self.has_learned() {
            let tail = block.len() + Habits::bytes(&self.tree);
            block.resize(tail + Tail::BYTES + self.walkers_bytes(), 0);
            ((Random(seed).fork(0).unit(), Random(seed).fork(1).0), seed).store(&mut block, tail);
        }
        block.into()
    }

    /// An agent whose persona played in a group with that of `other`, if any in the cast did.
    pub fn new_partner(&self, other: &[u8], seed: u64) -> Box<[u8]> {
        let (mut block, cast) = (self.new_agent(seed), &self.tuning.cast);
        let Some(own) = self.persona(other) else { return block };
        let is_partner = |&place: &usize| {
            let persona = &self.personas[cast[place]];
            persona.party == own.party && persona.player != own.player
        };
        let places: Vec<usize> = (0..cast.len()).filter(is_partner).collect();
        if let Some(&place) = places.get(Random(seed).fork(0).below(places.len())) {
            ((place as f64 + 0.5) / cast.len() as f64).store(&mut block, self.tail(other));
        }
        block
    }

    pub fn persona(&self, agent: &[u8]) -> Option<&Persona> {
        let cast = &self.tuning.cast;
        let place = self.has_learned().then(|| f64::load(agent, self.tail(agent)))?;
        self.personas.get(*cast.get((place * cast.len() as f64) as usize)?)
    }

    /// Ticks an agent that [`Self::new_agent`] made.
    #[inline]
    pub fn tick(&self, agent: &mut [u8], input: Input<'_>) -> Intent {
        let mut loan = Loan(SHARED.take());
        let workspace = loan.0.get_or_insert_default();
        if self.has_learned() {
            self.tick_learned(agent, input, workspace)
        } else {
            let scratch = &mut workspace.scratch;
            let ticked = self.tree.tick(NodeId::ROOT, agent, input, &mut AsWritten, scratch);
            self.tree.intent(&ticked, &input.view, agent)
        }
    }

    #[inline(never)]
    fn tick_learned(
        &self,
        agent: &mut [u8],
        input: Input<'_>,
        workspace: &mut Workspace,
    ) -> Intent {
        let Workspace { scratch, situation, probabilities, parameters, keys } = workspace;
        let persona = self.persona(agent);
        let (front, rest) = agent.split_at_mut(self.tail(agent));
        let (memory, habits) = front.split_at_mut(self.tree.memory_bytes());
        let (tail, walkers_memory) = rest.split_at_mut(Tail::BYTES);
        let ((place, mut dice), ((random, fruitless), (verb, target))) = Tail::load(tail, 0);
        let ordered = verb.symbol().map(|verb| Order::new(verb, target.entity()));
        let has_failed = input.outcome == Outcome::Failed;
        let under_way = ordered.filter(|_| input.outcome == Outcome::Running);
        let (mut habits, starts_step) = (Habits(habits), has_failed || ordered != under_way);
        if starts_step {
            habits.end_step(ordered.filter(|_| !has_failed));
        }
        habits.begin_tick(starts_step);
        let has_acted = ordered.is_some() && !has_failed;
        let fruitless = if has_acted { 0.0 } else { fruitless + input.elapsed.0 };
        let (dials, average) = (&self.tuning.dials, Default::default());
        let movement = self.movement_on(Ground::of(&input.view.level.terrain));
        let mut walker = movement.map(|movement| {
            let style = persona.map_or(&average, |persona| &persona.style);
            let sampling = SamplingOptions {
                style,
                humanness: dials.humanness,
                settings: &self.tree.settings,
            };
            Walker::wake(movement, sampling, walkers_memory, input, has_acted, keys)
        });
        let tires = walker.as_mut().is_some_and(Walker::tires_of_waiting);
        let notices = walker.as_mut().is_some_and(Walker::notices_change);
        if starts_step || tires {
            dice = Random(dice).next_word();
        }
        if tires || notices && !starts_step && under_way.is_none() {
            self.tree.think_again(memory, input.view, scratch);
            habits.end_step(None);
            habits.begin_tick(true);
        }
        let is_stuck =
            fruitless > self.stuck_after.0 || walker.as_ref().is_some_and(Walker::is_recovering);
        let mut decider = ModelDecider {
            model: self,
            player: persona.map(|persona| persona.player),
            habits,
            walker,
            random: Random(random),
            dice: Random(dice),
            situation,
            noticed: 0..0,
            probabilities,
            is_stuck,
        };
        let ticked = self.tree.tick(NodeId::ROOT, memory, input, &mut decider, scratch);
        let mut intent = self.tree.intent(&ticked, &input.view, memory);
        if let Some(walker) = decider.walker {
            walker.finish(&ticked, &mut intent, walkers_memory, &mut decider.random);
        }
        let taken = (&ticked, &input.view, decider.player);
        self.complete_order(taken, &mut intent, memory, &mut decider.random, parameters);
        if under_way.is_some() && !intent.keeps_acting {
            decider.habits.end_step(under_way);
        }
        if ticked.lost_patience {
            dice = Random(dice).next_word();
        }
        let ordered = intent.order.or(under_way.filter(|_| intent.keeps_acting));
        let verb = ordered.map_or(Value::Nothing, |order| Value::Symbol(order.verb));
        let target = ordered.and_then(|order| order.target).map_or(Value::Nothing, Value::Entity);
        ((place, dice), ((decider.random.0, fruitless), (verb, target))).store(tail, 0);
        intent
    }
}

/// Answers by drawing from the model's policies.
struct ModelDecider<'a> {
    model: &'a Model,
    player: Option<usize>,
    habits: Habits<'a>,
    walker: Option<Walker<'a>>,
    random: Random,
    /// For choices. They last a step, so that an agent who thinks again needs a reason to change its mind.
    dice: Random,
    situation: &'a mut Situation,
    noticed: Range<usize>,
    probabilities: &'a mut Vec<f64>,
    is_stuck: bool,
}

impl ModifierDecider for ModelDecider<'_> {
    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer {
        let site = point.site;
        let has_second_thoughts = self.walker.as_ref().is_some_and(Walker::has_second_thoughts);
        let Some(policy) = self.model.tuned_policy(site, has_second_thoughts) else {
            return Answer::AsWritten;
        };
        // Every sample ends in an action, so none shows the way out of a wait that never ends. The
        // designer's tree knows it, and a restart can only help.
        let form = policy.form;
        let is_pinned_pause = form == Form::Pause && matches!(policy.dial, Some(Dial::Pinned(_)));
        if self.is_stuck && form != Form::Rate && !is_pinned_pause {
            return Answer::AsWritten;
        }
        self.situation.observe_again(point, &self.habits, &mut self.noticed);
        let is_timed = matches!(form, Form::Pause | Form::Rate);
        let random = if is_timed || !self.walker.as_ref().is_some_and(Walker::heeds_neighbor) {
            Random(self.random.next_word())
        } else {
            self.dice.fork(site.index() as u64)
        };
        let answer = policy.draw(self.player, self.situation, random, self.probabilities);
        self.habits.note_answer(point, self.situation.gist, answer);
        answer
    }

    /// The network has learned the same waiting as the Delay, so only one of them has a say.
    fn holds_back(&mut self, delay: Option<SiteId>, target: EntityId) -> Option<bool> {
        let slowness = self.model.slowness(delay)?;
        Some(self.walker.as_mut()?.holds_back(target, slowness, &mut self.random))
    }
}
