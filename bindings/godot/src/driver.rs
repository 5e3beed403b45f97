//! Carrying out one agent's intents.

use godot::prelude::*;
use playalike::{
    Agent, EntityId, Intent, Model, Movement, Outcome, Point, Pose, Route, Seconds, Symbol, Value,
};

use crate::body::{Body, vector_of};
use crate::controls::{Pressed, release_later};
use crate::sidestep::Sidestep;
use crate::state::WorldState;

const LONGEST_APPROACH: Seconds = Seconds(1.5);

/// How an agent's intents reach the game.
#[derive(Clone, Copy, Default, PartialEq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum Drive {
    /// It moves the CharacterBody itself.
    #[default]
    Body,
    /// The game listens to its signals, or asks it as it would ask `Input`.
    Signals,
    /// It presses the actions of the engine's `Input`, of which there is only one.
    Input,
}

/// The agent's node, one of its signals, and the arguments.
pub type Emission = (InstanceId, &'static str, Vec<Variant>);

/// What is known of the last order.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Answer {
    #[default]
    NotAsked,
    Awaited,
    Refused,
    /// It happens on contact, so the body walks on to the target.
    Approaches {
        target: EntityId,
        until: Seconds,
    },
    Lasts {
        until: Seconds,
    },
}

pub struct Driver {
    pub node: InstanceId,
    pub body: Body,
    pub drive: Drive,
    pub seed: Option<u64>,
    /// None leaves the body to a person, or to the command that the game is served to.
    pub model: Option<Model>,
    pub agent: Option<Agent>,
    pub is_remote: bool,
    pub answer: Answer,
    pub direction: Point,
    /// In this frame and in the one before.
    pub pressed: [Pressed; 2],
    movement: Movement,
    route: Option<Route>,
    sidestep: Sidestep,
    buttons: Pressed,
    /// A key must come up for a frame before it can be pressed again.
    repeated_key: Option<StringName>,
}

impl Driver {
    pub fn new(node: InstanceId, body: Body) -> Self {
        let (drive, seed, model, agent, is_remote, answer, direction, pressed) = Default::default();
        let (movement, route, sidestep, buttons, repeated_key) = Default::default();
        Self {
            node,
            body,
            drive,
            seed,
            model,
            agent,
            is_remote,
            answer,
            direction,
            pressed,
            movement,
            route,
            sidestep,
            buttons,
            repeated_key,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_remote || self.model.is_some()
    }

    /// A key that the game did not answer has done nothing. A signal counts as obeyed unless it is refused.
    pub fn outcome(&self, now: Seconds) -> Outcome {
        match self.answer {
            Answer::Refused => Outcome::Failed,
            Answer::Awaited if self.drive == Drive::Input => Outcome::Failed,
            Answer::Approaches { until, .. } if until.reached_by(now) => Outcome::Failed,
            Answer::Approaches { .. } => Outcome::Running,
            Answer::Lasts { until } if !until.reached_by(now) => Outcome::Running,
            _ => Outcome::Done,
        }
    }

    pub fn agent_of(&mut self, entity: EntityId, world_seed: u64) -> Option<&mut Agent> {
        let (model, seed) = (
            self.model.as_ref().filter(|_| !self.is_remote)?,
            self.seed.unwrap_or(world_seed ^ u64::from(entity.0)),
        );
        self.agent.take_if(|it| it.entity() != entity);
        Some(self.agent.get_or_insert_with(|| model.agent(entity, seed)))
    }

    /// Takes up the intent for the step that begins.
    pub fn accept(
        &mut self,
        intent: &Intent,
        controls: &[(Symbol, Value)],
        pose: Pose,
        world: &WorldState,
        emissions: &mut Vec<Emission>,
    ) {
        let (scheme, was_running) =
            (world.scheme.borrow(), self.outcome(world.time()) == Outcome::Running);
        if !(was_running && intent.keeps_acting) {
            self.answer = Answer::NotAsked;
            emissions.extend(was_running.then(|| (self.node, "action_cancelled", Vec::new())));
        }
        let is_held =
            |name: Symbol| controls.iter().any(|&(own, value)| own == name && value.is_true());
        self.buttons = scheme
            .buttons
            .iter()
            .filter(|it| is_held(it.0))
            .map(|it| (it.1.clone(), 1.0))
            .collect();
        if let Some(order) = intent.order {
            let (registry, key) = (
                world.registry.borrow(),
                scheme.verbs.iter().find(|it| it.0 == order.verb).map(|it| &it.1),
            );
            let is_on_contact = scheme.contact_verbs.contains(&order.verb);
            let approach =
                |target| Answer::Approaches { target, until: world.time() + LONGEST_APPROACH };
            self.answer = order.target.filter(|_| is_on_contact).map_or(Answer::Awaited, approach);
            if self.drive == Drive::Input && key.is_none() && !is_on_contact {
                world.warn_once(format!(
                    "`{}` is in neither the world's `verb_actions` nor its `contact_verbs`",
                    order.verb
                ));
            }
            self.buttons.retain(|it| Some(&it.0) != key);
            self.buttons.extend(key.map(|it| (it.clone(), 1.0)));
            self.repeated_key =
                key.filter(|&key| self.pressed[0].iter().any(|it| it.0 == *key)).cloned();
            let point =
                intent.point.map_or(Variant::nil(), |it| vector_of(it, self.body.is_flat()));
            let mut args = VarDictionary::new();
            intent
                .args
                .iter()
                .for_each(|(name, value)| args.set(name.as_str(), &registry.variant_of(value)));
            let verb = StringName::from(order.verb.as_str()).to_variant();
            emissions.push((
                self.node,
                "action_requested",
                vec![verb, registry.node(order.target), point, args.to_variant()],
            ));
        }
        emissions.extend(intent.routine.map(|it| {
            (self.node, "routine_requested", vec![StringName::from(it.as_str()).to_variant()])
        }));
        let (before, link) = (self.direction, self.route.take().and_then(|it| it.link));
        let stride = before.distance(Point::default()) * world.speed() * world.interval().0 as f32;
        // On a link, the game may hold it still for an animation.
        self.sidestep.observe(
            pose.position,
            if link.is_none() { stride } else { 0.0 },
            world.interval(),
        );
        self.movement = intent.movement;
        if let Answer::Approaches { target, .. } = self.answer {
            match world.scene.borrow().get(target) {
                Some(target) => self.movement = Movement::toward(target.pose.position, None),
                None => self.answer = Answer::Refused,
            }
        }
        self.steer(pose, (link, world.interval()), world, emissions);
        if self.direction.ground_distance(before) > 1e-3 {
            emissions.push((
                self.node,
                "move_requested",
                vec![vector_of(self.direction, self.body.is_flat())],
            ));
        }
    }

    /// `link` is the one that it was on, and the direction must serve for `time`.
    fn steer(
        &mut self,
        pose: Pose,
        (link, time): (Option<usize>, Seconds),
        world: &WorldState,
        emissions: &mut Vec<Emission>,
    ) {
        let (here, stride) = (pose.position, world.speed() * time.0 as f32);
        self.direction = match self.movement {
            Movement::Along { direction, .. } => direction.unit_vector(),
            Movement::Toward { point, .. } => {
                let is_done =
                    |it: &mut Route| it.link.is_some() || it.next.ground_distance(here) < stride;
                self.route.take_if(is_done);
                self.route = self.route.or_else(|| world.route(pose, point));
                let reached = self.route.and_then(|it| it.link).filter(|&it| Some(it) != link);
                emissions.extend(
                    reached.map(|it| (self.node, "link_reached", vec![world.link_node(it)])),
                );
                self.route.map_or(Point::default(), |it| {
                    self.sidestep.applied_to(here.unit_toward(it.next))
                        * (it.length / stride).min(1.0)
                })
            }
            _ => Point::default(),
        };
    }

    /// Gives the body's velocity, if it is ours to move.
    pub fn frame(
        &mut self,
        delta: Seconds,
        world: &WorldState,
        emissions: &mut Vec<Emission>,
    ) -> Option<Point> {
        if self.drive != Drive::Signals && self.route.is_some() {
            self.steer(
                self.body.pose(),
                (self.route.and_then(|it| it.link), delta),
                world,
                emissions,
            );
        }
        let (repeated, [now, before]) = (self.repeated_key.take(), &mut self.pressed);
        std::mem::swap(now, before);
        now.clear();
        now.extend(self.buttons.iter().filter(|it| Some(&it.0) != repeated.as_ref()).cloned());
        world.scheme.borrow().press_moves(&self.body, self.direction, now);
        (self.drive == Drive::Body).then(|| self.direction * world.speed())
    }

    /// A body that is paused or disabled rests.
    pub fn check_awake(&mut self) -> bool {
        let is_awake = self.body.as_node().can_process();
        (!is_awake).then(|| self.stop());
        is_awake
    }

    /// Lets go of all that it holds.
    pub fn stop(&mut self) {
        (self.drive == Drive::Input).then(|| release_later(&self.pressed[0]));
        let node = Gd::<Object>::try_from_instance_id(self.node)
            .ok()
            .filter(|_| self.direction != Point::default());
        if let Some(mut node) = node {
            node.call_deferred(
                "emit_signal",
                vslice!["move_requested", vector_of(Point::default(), self.body.is_flat())],
            );
        }
        (self.pressed, self.buttons, self.movement, self.route, self.direction, self.answer) =
            Default::default();
    }
}
