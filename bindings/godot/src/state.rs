//! A world's step: what happened is recorded, the scene is read, and agents decide.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::Input;
use godot::prelude::*;
use playalike::{
    Entity, EntityId, Intent, Level, Point, Pose, Route, Scene, Seconds, Symbol, Value,
};
use playalike_agent::{Job, Workers};
use playalike_scene::recording::Action;

use crate::controls::{Scheme, press_for_all, strength_in};
use crate::driver::{Answer, Drive, Driver, Emission};
use crate::leaf::DECIDING;
use crate::recorder::{Happenings, Journal};
use crate::registry::Registry;

pub type SharedDriver = Rc<RefCell<Driver>>;

#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub frames_in_step: u64,
    pub interval: Seconds,
    pub speed: f32,
    pub seed: u64,
    pub spreads_decisions: bool,
}

#[derive(Default)]
pub struct WorldState {
    /// None until the first frame, when all of the scene is ready.
    pub level: RefCell<Option<Level>>,
    pub links: RefCell<Vec<InstanceId>>,
    pub scene: RefCell<Scene>,
    pub registry: RefCell<Registry>,
    pub scheme: RefCell<Scheme>,
    pub journal: RefCell<Journal>,
    pub drivers: RefCell<Vec<SharedDriver>>,
    pub pace: Cell<Pace>,
    pub workers: RefCell<Workers>,
    pub is_over: Cell<bool>,
    /// Whether a server begins each step, with its command's intents.
    pub is_served: Cell<bool>,
    /// Whether a player to record has come since the last step.
    pub has_new_player: Cell<bool>,
    warnings: RefCell<BTreeSet<String>>,
    frames: Cell<u64>,
    step_began: Cell<u64>,
}

pub fn emit_all(emissions: Vec<Emission>) {
    for (node, signal, arguments) in emissions {
        // An earlier signal's handler may have freed it, or its target.
        let alive = |it: Variant| {
            if it.get_type() == VariantType::OBJECT && !it.booleanize() {
                Variant::nil()
            } else {
                it
            }
        };
        if let Ok(mut node) = Gd::<Object>::try_from_instance_id(node) {
            node.emit_signal(signal, &Vec::from_iter(arguments.into_iter().map(alive)));
        }
    }
}

impl WorldState {
    pub fn warn_once(&self, warning: String) {
        if self.warnings.borrow_mut().insert(warning.clone()) {
            godot_warn!("Playalike: {warning}");
        }
    }

    pub fn speed(&self) -> f32 {
        self.pace.get().speed
    }

    pub fn interval(&self) -> Seconds {
        self.pace.get().interval
    }

    /// Of the step that is under way, or about to begin.
    pub fn time(&self) -> Seconds {
        let steps = self.frames.get() / self.pace.get().frames_in_step.max(1);
        Seconds((steps as f64 * self.interval().0 * 1e6).round() / 1e6)
    }

    pub fn is_between_steps(&self) -> bool {
        self.frames.get().is_multiple_of(self.pace.get().frames_in_step)
    }

    /// Ends the step that has begun, and with it the match.
    pub fn end_early(&self) {
        self.frames.set(self.step_began.get() + self.pace.get().frames_in_step);
        self.is_over.set(true);
    }

    pub fn route(&self, from: Pose, to: Point) -> Option<Route> {
        self.level.borrow().as_ref()?.navigator(&*self.scene.borrow()).route(from, to)
    }

    pub fn link_node(&self, index: usize) -> Variant {
        let node = self
            .links
            .borrow()
            .get(index)
            .and_then(|&it| Gd::<Node>::try_from_instance_id(it).ok());
        node.map_or(Variant::nil(), |it| it.to_variant())
    }

    pub fn driver_of(&self, body: InstanceId) -> Option<SharedDriver> {
        self.drivers
            .borrow()
            .iter()
            .find(|it| it.try_borrow().is_ok_and(|it| it.body.id() == body))
            .cloned()
    }

    pub fn take_in(&self, mut action: Action, driver: Option<&SharedDriver>) {
        // What the action has just made, such as a building, was not there to be chosen. Its place was.
        if let Some(made) = action.target.take_if(|it| self.scene.borrow().get(*it).is_none()) {
            action.point = action.point.or(self.registry.borrow().place_of(made));
        }
        if let Some(mut driver) = driver
            .and_then(|it| it.try_borrow_mut().ok())
            .filter(|it| matches!(it.answer, Answer::Awaited | Answer::Approaches { .. }))
        {
            driver.answer = Answer::Lasts { until: action.end.unwrap_or_default() };
        }
        self.journal.borrow_mut().happenings.actions.push(action);
    }

    /// Ends a step, and reads the scene for the next. Gives what happened in it.
    pub fn observe(&self) -> Happenings {
        let happenings = self.journal.borrow_mut().end_step(&self.scene.borrow());
        let mut scene = self.scene.take();
        self.registry.borrow_mut().forget_gone(&mut scene);
        self.registry.borrow().describe(&mut scene);
        self.journal.borrow_mut().begin_step(self.time(), &scene);
        self.scene.replace(scene);
        happenings
    }

    /// Has those agents decide whose frame of the step this is.
    pub fn take_turns(self: &Rc<Self>) {
        let (Pace { frames_in_step, spreads_decisions, .. }, frames) =
            (self.pace.get(), self.frames.get());
        let is_due = |entity: EntityId| {
            // By the golden ratio, so that turns are even though only every second or third entity is an agent.
            let share = u64::from(entity.0.wrapping_mul(0x9e37_79b9));
            let turn = if spreads_decisions { (share * frames_in_step) >> u32::BITS } else { 0 };
            frames % frames_in_step == turn
        };
        if spreads_decisions || self.is_between_steps() {
            self.decide(&is_due, &|_| Default::default());
        }
    }

    /// `remote` gives the intents of the agents that a command plays.
    pub fn decide(
        self: &Rc<Self>,
        is_due: &dyn Fn(EntityId) -> bool,
        remote: &dyn Fn(EntityId) -> (Intent, Vec<(Symbol, Value)>),
    ) {
        let (mut emissions, drivers) = (Vec::new(), self.drivers.borrow().clone());
        let (level, scene) = (self.level.borrow(), self.scene.borrow());
        if self.is_between_steps() {
            self.step_began.set(self.frames.get());
        }
        let Some(known_level) = &*level else { return };
        let entity_of = |driver: &mut Driver| {
            let id = self.registry.borrow().id_of(driver.body.id()).filter(|&id| is_due(id))?;
            scene.get(id).filter(|_| driver.is_playing() && driver.check_awake())
        };
        let due = Vec::from_iter(
            drivers.iter().filter_map(|it| Some((it, entity_of(&mut it.borrow_mut())?))),
        );
        let intents = self.decide_together(&due, known_level, &scene);
        DECIDING.set(Some(self.clone()));
        for ((driver, entity), intent) in due.into_iter().zip(intents) {
            let mut driver = driver.borrow_mut();
            // An earlier agent's leaf may have stopped it.
            if !(driver.is_playing() && driver.check_awake()) {
                continue;
            }
            let outcome = driver.outcome(self.time());
            let (intent, controls) = match driver.agent_of(entity.id(), self.pace.get().seed) {
                Some(agent) => (
                    intent.unwrap_or_else(|| {
                        agent.tick(known_level, &scene, self.interval(), outcome)
                    }),
                    agent.controls().collect(),
                ),
                None => remote(entity.id()),
            };
            driver.accept(&intent, &controls, entity.pose, self, &mut emissions);
        }
        drop((level, scene, DECIDING.take()));
        emit_all(emissions);
    }

    /// Ticks, as a crowd does, the agents that call nothing of the engine's.
    fn decide_together(
        &self,
        due: &[(&SharedDriver, &Entity)],
        level: &Level,
        scene: &Scene,
    ) -> Vec<Option<Intent>> {
        let mut drivers =
            Vec::from_iter(due.iter().map(|(driver, entity)| (driver.borrow_mut(), entity.id())));
        let (mut intents, mut jobs) = (vec![None; due.len()], Vec::new());
        for ((driver, entity), intent) in drivers.iter_mut().zip(&mut intents) {
            let (outcome, elapsed) = (driver.outcome(self.time()), self.interval());
            let agent = driver.agent_of(*entity, self.pace.get().seed);
            if let Some(agent) = agent.filter(|it| !level.has_router() && !it.has_custom_leaves()) {
                jobs.push(Job {
                    agent,
                    level,
                    elapsed,
                    outcome,
                    intent: intent.insert(Intent::default()),
                });
            }
        }
        self.workers.borrow().tick(scene, jobs.len(), &mut jobs.into_iter());
        intents
    }

    pub fn frame(&self, delta: Seconds) {
        let (mut emissions, mut slides, mut presses) = (Vec::new(), Vec::new(), Vec::new());
        for mut driver in
            self.drivers.borrow().iter().map(|it| it.borrow_mut()).filter(|it| it.is_playing())
        {
            if driver.drive != Drive::Signals && !driver.check_awake() {
                continue;
            }
            slides.extend(
                driver
                    .frame(delta, self, &mut emissions)
                    .map(|velocity| (driver.body.clone(), velocity)),
            );
            presses.extend((driver.drive == Drive::Input).then(|| driver.pressed.clone()));
        }
        slides.into_iter().for_each(|(mut body, velocity)| body.slide(velocity, delta.0 as f32));
        presses.iter().for_each(|[now, before]| press_for_all(before, now));
        emit_all(emissions);
        self.read_controls();
        self.frames.set(self.frames.get() + 1);
    }

    fn read_controls(&self) {
        let (mut journal, scheme) = (self.journal.borrow_mut(), self.scheme.borrow());
        for player in journal.recorded() {
            let driver = player.driver.as_ref().map(|it| it.borrow()).filter(|it| it.is_playing());
            let strength = |action: &StringName| match &driver {
                Some(driver) => strength_in(&driver.pressed[0], action),
                None => Input::singleton().get_action_raw_strength(action),
            };
            let controls = scheme.read(&player.body, &strength);
            drop(driver);
            player.see(controls);
        }
    }
}
