//! An agent that plays by a model: one block of bytes with the tree's memory and, if the model has
//! learned, the agent's habits, its [`Tail`] and its second thoughts.

use std::cell::Cell;
use std::ops::Range;

use playalike_scene::{EntityId, Random, Symbol, Value};

use crate::block::Stored;
use crate::choice::{Habits, Situation};
use crate::modifiers::{Answer, AsWritten, DecisionPoint, Form, ModifierDecider, SiteId};
use crate::movement::format_1::{self, SamplingOptions, Walker};
use crate::movement::{Controller, Ground};
use crate::second_thoughts::SecondThoughts;
use crate::{Dial, Input, Intent, Model, NodeId, Order, Outcome, Persona, Preset, Scratch};

/// The place of its persona in the cast, from 0 to 1, and the step's dice; the random stream and the
/// seconds since the last action that worked; then the verb and the target of the order whose outcome is awaited.
type Tail = ((f64, u64), ((u64, f64), (Value, Value)));

#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    situation: Situation,
    probabilities: Vec<f64>,
    parameters: crate::parameters::Workspace,
    keys: format_1::Workspace,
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
        self.tree.sites().len() > 0 || !self.grounds.is_empty() || !self.parameters.is_empty()
    }

    fn tail(&self, agent: &[u8]) -> usize {
        agent.len() - self.last_bytes() - Tail::BYTES
    }

    /// Of what follows the tail.
    fn last_bytes(&self) -> usize {
        if !self.format_1_movements.is_empty() {
            Walker::BYTES
        } else if self.tree.settings.reconsiders() || !self.grounds.is_empty() {
            SecondThoughts::BYTES
        } else {
            0
        }
    }

    pub fn new_agent(&self, seed: u64) -> Box<[u8]> {
        let mut block = self.tree.new_memory();
        if self.has_learned() {
            let tail = block.len() + Habits::bytes(&self.tree);
            block.resize(tail + Tail::BYTES + self.last_bytes(), 0);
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
        self.tick_with(agent, input, None)
    }

    /// The same, with something to work its keys.
    #[inline]
    pub fn tick_with(
        &self,
        agent: &mut [u8],
        input: Input<'_>,
        controller: Option<&mut dyn Controller>,
    ) -> Intent {
        let mut loan = Loan(SHARED.take());
        let workspace = loan.0.get_or_insert_default();
        if self.has_learned() {
            self.tick_learned(agent, input, controller, workspace)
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
        mut controller: Option<&mut dyn Controller>,
        workspace: &mut Workspace,
    ) -> Intent {
        let Workspace { scratch, situation, probabilities, parameters, keys } = workspace;
        let persona = self.persona(agent);
        let (front, rest) = agent.split_at_mut(self.tail(agent));
        let (memory, habits) = front.split_at_mut(self.tree.memory_bytes());
        let (tail, last_bytes) = rest.split_at_mut(Tail::BYTES);
        let ((place, mut dice), ((random, fruitless), (verb, target))) = Tail::load(tail, 0);
        let ordered = verb.symbol().map(|verb| Order::new(verb, target.entity()));
        let has_failed = input.outcome == Outcome::Failed;
        let mut under_way = ordered.filter(|_| input.outcome == Outcome::Running);
        let is_on_contact = ordered
            .zip(controller.as_ref())
            .is_some_and(|(order, it)| it.is_on_contact(order.verb));
        // Such an action is only a walk until it is done.
        let is_approaching = is_on_contact && under_way.is_some();
        let (mut habits, starts_step) = (Habits(habits), has_failed || ordered != under_way);
        if starts_step {
            habits.end_step(ordered.filter(|_| !has_failed));
        }
        habits.begin_tick(starts_step);
        let has_acted = ordered.is_some() && !has_failed && !is_approaching;
        let fruitless = if has_acted { 0.0 } else { fruitless + input.elapsed.0 };
        let mut walker = self.walker(persona, last_bytes, input, has_acted, keys);
        let keeps_thoughts = self.format_1_movements.is_empty() && !last_bytes.is_empty();
        let mut thoughts =
            if keeps_thoughts { SecondThoughts::load(last_bytes) } else { Default::default() };
        let (gives_up, has_news) = match &mut walker {
            Some(walker) => (walker.tires_of_waiting(), walker.notices_change()),
            None => {
                let gives_up =
                    controller.as_mut().is_some_and(|it| it.begin(has_acted && !is_on_contact));
                // Second thoughts are a learned habit, which neither the paper's agents nor the tree as written have.
                let is_learned =
                    self.preset == Preset::Default && self.tuning.dials.humanness > 0.0;
                let watched = if is_learned {
                    self.tree.settings.watched(&input.view)
                } else {
                    Value::Nothing
                };
                (gives_up, thoughts.notice(watched, has_acted, gives_up))
            }
        };
        if starts_step || gives_up {
            dice = Random(dice).next_word();
        }
        if gives_up || has_news && !starts_step && (under_way.is_none() || is_approaching) {
            self.tree.think_again(memory, input.view, scratch);
            habits.end_step(None);
            habits.begin_tick(true);
            under_way.take_if(|_| is_approaching);
        }
        let (is_recovering, is_second_thought, may_think_again) = match &walker {
            Some(it) => (it.is_recovering(), it.has_second_thoughts(), it.heeds_neighbor()),
            None => {
                (thoughts.is_recovering(), thoughts.is_second, self.tree.settings.reconsiders())
            }
        };
        let mut decider = ModelDecider {
            model: self,
            player: persona.map(|persona| persona.player),
            habits,
            walker,
            controller,
            is_held_by_controller: false,
            random: Random(random),
            dice: may_think_again.then_some(Random(dice)),
            is_second_thought,
            situation,
            noticed: 0..0,
            probabilities,
            is_stuck: fruitless > self.stuck_after.0 || is_recovering,
        };
        let ticked = self.tree.tick(NodeId::ROOT, memory, input, &mut decider, scratch);
        let mut intent = self.tree.intent(&ticked, &input.view, memory);
        if let Some(walker) = decider.walker {
            walker.finish(&ticked, &mut intent, last_bytes, &mut decider.random);
        }
        if keeps_thoughts {
            thoughts.is_pausing = ticked.is_held && !decider.is_held_by_controller;
            thoughts.store(last_bytes);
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
        if let Some(controller) = decider.controller {
            controller.follow(&ticked, ordered, &intent);
        }
        let verb = ordered.map_or(Value::Nothing, |order| Value::Symbol(order.verb));
        let target = ordered.and_then(|order| order.target).map_or(Value::Nothing, Value::Entity);
        ((place, dice), ((decider.random.0, fruitless), (verb, target))).store(tail, 0);
        intent
    }

    /// Only a model of format 1 has one.
    fn walker<'a>(
        &'a self,
        persona: Option<&'a Persona>,
        bytes: &[u8],
        input: Input<'a>,
        has_acted: bool,
        workspace: &'a mut format_1::Workspace,
    ) -> Option<Walker<'a>> {
        let ground = Ground::of(&input.view.level.terrain);
        let movement =
            self.format_1_movements.iter().find(|it| it.numbers.senses.ground == ground)?;
        let sampling = SamplingOptions {
            style: persona.map_or(&[0.0; _], |persona| &persona.style),
            humanness: self.tuning.dials.humanness,
            settings: &self.tree.settings,
        };
        self.has_movement_on(ground)
            .then(|| Walker::wake(movement, sampling, bytes, input, has_acted, workspace))
    }
}

/// Answers by drawing from the model's policies.
struct ModelDecider<'a, 'c> {
    model: &'a Model,
    player: Option<usize>,
    habits: Habits<'a>,
    walker: Option<Walker<'a>>,
    controller: Option<&'a mut (dyn Controller + 'c)>,
    is_held_by_controller: bool,
    random: Random,
    /// For the choices of an agent that may think again. They last a step, so it needs a reason to change its mind.
    dice: Option<Random>,
    is_second_thought: bool,
    situation: &'a mut Situation,
    noticed: Range<usize>,
    probabilities: &'a mut Vec<f64>,
    is_stuck: bool,
}

impl ModifierDecider for ModelDecider<'_, '_> {
    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer {
        let site = point.site;
        let Some(policy) = self.model.tuned_policy(site, self.is_second_thought) else {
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
        let random = match self.dice.filter(|_| !is_timed) {
            Some(dice) => dice.fork(site.index() as u64),
            None => Random(self.random.next_word()),
        };
        let answer = policy.draw(self.player, self.situation, random, self.probabilities);
        self.habits.note_answer(point, self.situation.gist, answer);
        answer
    }

    /// The network has learned the same waiting as the Delay, so only one of them has a say.
    fn holds_back(
        &mut self,
        delay: Option<SiteId>,
        verbs: &[Symbol],
        target: EntityId,
    ) -> Option<bool> {
        let slowness = self.model.slowness(delay)?;
        let Some(controller) = &mut self.controller else {
            return Some(self.walker.as_mut()?.holds_back(target, slowness, &mut self.random));
        };
        let is_on_contact = verbs.first().is_some_and(|&verb| controller.is_on_contact(verb));
        self.is_held_by_controller = !is_on_contact && controller.holds_back(target, slowness);
        Some(self.is_held_by_controller)
    }
}
