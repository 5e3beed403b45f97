//! Contexts that work the keys for a tree. The tree's target is among their inputs, and their
//! `move` takes the place of its walking.

use playalike_scene::{Degrees, EntityId, Point, Pose, Symbol, Value, View};
use playalike_tree::movement::{Controller, Ground};
use playalike_tree::{Input, Intent, Movement, Order, StateCodec, Ticked};

use crate::moment::Plan;
use crate::{Agent, Model, Moment, Move, Steering};

/// An agent's contexts, with what steering keeps between ticks.
#[derive(Clone, Debug)]
pub struct TreeController {
    pub agent: Agent,
    /// What holds until the next decision. Without it, the tree or a script has its way.
    held: Option<Move>,
    /// The pose at the last decision, if what came of it must be read from the scene.
    unsteered_from: Option<Pose>,
    /// Whether the last tick gave an order that takes the action key, and whether one has worked since the last decision.
    has_ordered: bool,
    has_acted: bool,
    gives_up: bool,
    /// If this tick has keys: their direction, if any, and whether the action key is down.
    keys: Option<(Option<Degrees>, bool)>,
}

/// One tick of a [`TreeController`].
struct Turn<'a> {
    state: &'a mut TreeController,
    model: &'a Model,
    steering: &'a Steering,
    input: Input<'a>,
    moment: &'a mut Moment,
    /// The target of an action that this tick holds back.
    held_back: Option<EntityId>,
}

impl TreeController {
    pub fn new(model: &Model, seed: u64) -> Self {
        let (held, unsteered_from, has_ordered, has_acted, gives_up, keys) = Default::default();
        Self {
            agent: Agent::new(model, seed),
            held,
            unsteered_from,
            has_ordered,
            has_acted,
            gives_up,
            keys,
        }
    }

    /// Ticks a tree's agent, with these contexts at its keys, up to where their networks infer.
    /// The moment must be clear.
    pub fn begin(
        &mut self,
        (model, tree): (&Model, &playalike_tree::Model),
        block: &mut [u8],
        input: Input<'_>,
        moment: &mut Moment,
    ) -> Intent {
        let Some(steering) = &model.behavior.steering else { return tree.tick(block, input) };
        moment.sampling.player = tree.persona(block).and_then(|persona| {
            let (place, name) = (persona.player, tree.players.get(persona.player)?);
            let is_alike = model.players.get(place) == Some(name);
            if is_alike { Some(place) } else { model.players.binary_search(name).ok() }
        });
        moment.sampling.sharpness = tree.tree.settings.sharpen_steps;
        let mut turn = Turn { state: self, model, steering, input, moment, held_back: None };
        tree.tick_with(block, input, Some(&mut turn))
    }

    /// Once they have inferred, turns what the tree asked for into this tick's keys.
    pub fn finish(
        &mut self,
        model: &Model,
        input: Input<'_>,
        moment: &mut Moment,
        intent: &mut Intent,
    ) {
        if let Some(steering) = &model.behavior.steering {
            Turn { state: self, model, steering, input, moment, held_back: None }
                .press_keys(intent);
        }
    }

    /// For a tick on which it does not play.
    pub fn let_go(&mut self) {
        self.agent.let_go();
        self.keys = None;
    }

    /// The controls that its move stands for.
    pub fn keys<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = (Symbol, Value)> + 'a {
        model.behavior.steering.iter().zip(self.keys).flat_map(|(steering, (direction, acts))| {
            let tilt =
                |it: usize| self.agent.controls[it].and_then(Value::number).unwrap_or(1.0) as f32;
            steering.controls(direction, steering.tilt.map(tilt)).chain(steering.act_control(acts))
        })
    }

    /// Saves its state, or restores it to a new one.
    pub fn transfer(&mut self, model: &Model, codec: &mut StateCodec<'_>) {
        self.agent.transfer(model, codec);
        codec.option(&mut self.held, Move::Stay, |codec, held| {
            let mut way = if let Move::Along(way) = *held { way.0 } else { 0.0 };
            let all = |way| [Move::Stay, Move::Act, Move::Route, Move::Along(Degrees(way))];
            let mut kind = all(way).iter().position(|it| it == held).unwrap_or(0) as u8;
            codec.number(&mut kind);
            codec.number(&mut way);
            *held = all(way)[usize::from(kind) % 4];
        });
        codec.option(&mut self.unsteered_from, Pose::default(), |codec, pose| {
            let Pose { position: Point { x, y, z }, facing: Degrees(facing) } = pose;
            [x, y, z, facing].into_iter().for_each(|number| codec.number(number));
        });
        codec.flag(&mut self.has_ordered);
        codec.flag(&mut self.has_acted);
        codec.flag(&mut self.gives_up);
    }
}

impl Turn<'_> {
    /// `goal` is none while the tree is going nowhere.
    fn observe(&mut self, goal: Option<Value>) {
        let Self { state, model, steering, input, .. } = self;
        let (behavior, view, agent) = (&model.behavior, &input.view, &mut state.agent);
        if agent.is_due(model, input.elapsed) {
            let has_acted = std::mem::take(&mut state.has_acted);
            if let Some(pose) = state.unsteered_from.take() {
                let made =
                    if has_acted { Move::Act } else { steering.inferred(pose, view.pose, 0.0) };
                agent.observer.note_move(behavior, &View { pose, ..*view }, made);
            }
            agent.observer.pursue(steering, view, goal.unwrap_or_default(), has_acted);
        }
        agent.observe(model, *input, self.moment);
    }

    /// Draws the move, if a decision is due, and gives what the contexts' script asks for.
    fn decide(&mut self, has_goal: bool) -> (Movement, Option<Symbol>) {
        let Self { state, model, steering, input, moment, .. } = self;
        let (behavior, view, agent) = (&model.behavior, &input.view, &mut state.agent);
        let Intent { movement, routine, .. } = agent.finish(model, *input, moment);
        if agent.has_just_decided {
            let entered = agent.observer.context().filter(|_| agent.changes().next().is_some());
            state.gives_up |= entered.is_some_and(|it| behavior.context(it).gives_up);
            let is_human = agent.random.unit() < model.tuning.dials.humanness;
            let code = agent.controls[steering.output]
                .and_then(|value| behavior.outputs[steering.output].code(value))
                .filter(|_| is_human);
            let draw = agent.random.unit() as f32;
            state.held = code.map(|code| match has_goal {
                true => agent.observer.make_move((steering, view, moment), code as usize, draw),
                false => Move::Stay,
            });
            state.unsteered_from = (code.is_none() || !has_goal).then_some(view.pose);
        }
        (movement, routine)
    }

    fn press_keys(&mut self, intent: &mut Intent) {
        let Plan { goal, order, scripted } = self.moment.plan;
        let scripted = scripted.unwrap_or_else(|| self.decide(goal.is_some()));
        let (state, view) = (&mut *self.state, self.input.view);
        // The action key is pressed once, and not for the whole interval.
        let held = state.held;
        state.held = held.map(|held| if held == Move::Act { Move::Stay } else { held });
        match (goal, held) {
            (Some(goal), Some(Move::Act)) if self.steering.act_key.is_none() => {
                // Without a key to waste, this is the last step before acting.
                state.held = held;
                intent.movement = self.movement(Move::Route, goal);
            }
            (Some(goal), Some(held)) => {
                (intent.movement, intent.fumbles) = (self.movement(held, goal), held == Move::Act)
            }
            (Some(_), None) if state.agent.is_scripted() => {
                (intent.movement, intent.routine) = scripted
            }
            _ => {}
        }
        // A game that reads only keys gets them even while the tree walks. On a grid its own routes
        // must then take over, since they alone go around other players.
        let direction = match intent.movement {
            Movement::Along { direction, .. } => Some(direction),
            Movement::Toward { point, .. } => self.moment.route_to(&view, point),
            _ => None,
        };
        self.state.has_ordered = intent.order.is_some_and(|it| !self.is_on_contact(it.verb));
        let has_keys = held.is_some() || self.steering.ground == Ground::Open;
        let acts = intent.fumbles || order.is_some_and(|it| !self.is_on_contact(it.verb));
        self.state.keys =
            (has_keys && intent.routine.is_none() && intent.movement != Movement::Aside)
                .then_some((direction, acts));
    }

    fn movement(&self, made: Move, goal: Value) -> Movement {
        let view = &self.input.view;
        match (made, view.locate(goal).map(|pose| pose.position)) {
            // Such a game may have no keys at all, but it can walk to a point.
            (Move::Along(way), Some(point)) if self.steering.is_point_and_click() => {
                let here = view.pose.position;
                let far = here.distance(point).max(view.level.reach);
                Movement::toward(here + way.unit_vector() * far, None)
            }
            (Move::Along(way), _) => Movement::along(way),
            (Move::Route, Some(point)) => Movement::toward(point, goal.entity()),
            _ => Movement::Stay,
        }
    }

    /// Where the tree wants to get to. That is `nothing` while it only makes room.
    fn goal(&self, ticked: &Ticked, order: Option<Order>, intent: &Intent) -> Option<Value> {
        match (order, intent.movement) {
            (Some(order), _) => {
                order.target.filter(|_| self.is_on_contact(order.verb)).map(Value::Entity)
            }
            (_, Movement::Toward { point, entity, .. }) => {
                Some(entity.map_or(Value::Point(point), Value::Entity))
            }
            _ if ticked.is_held => self.held_back.map(Value::Entity),
            (_, Movement::Aside) => {
                let in_a_cell = (self.steering.ground == Ground::Grid).then_some(Value::Nothing);
                ticked.aim.map(Value::Entity).or(in_a_cell)
            }
            _ => None,
        }
    }
}

impl Controller for Turn<'_> {
    fn is_on_contact(&self, verb: Symbol) -> bool {
        self.steering.on_contact.contains(&verb)
    }

    fn begin(&mut self, has_acted: bool) -> bool {
        // An action that takes time counts once, as it does in a recording.
        self.state.has_acted |= std::mem::take(&mut self.state.has_ordered) && has_acted;
        std::mem::take(&mut self.state.gives_up)
    }

    /// The tree needs the answer now, so this moment's networks infer by themselves.
    fn holds_back(&mut self, target: EntityId, slowness: f64) -> bool {
        if self.moment.plan.scripted.is_none() {
            self.moment.sampling.slowness = slowness;
            self.observe(Some(Value::Entity(target)));
            self.model.infer(std::slice::from_mut(self.moment));
            self.moment.plan.scripted = Some(self.decide(true));
        }
        let holds =
            self.state.held.map_or(self.state.agent.is_scripted(), |held| held != Move::Act);
        self.held_back = holds.then_some(target);
        holds
    }

    fn follow(&mut self, ticked: &Ticked, order: Option<Order>, intent: &Intent) {
        let goal = self.goal(ticked, order, intent);
        (self.moment.plan.goal, self.moment.plan.order) = (goal, order);
        if self.moment.plan.scripted.is_none() {
            self.observe(goal);
        }
    }
}
