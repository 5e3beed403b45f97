use std::fmt;
use std::sync::Arc;

use playalike_context::{self as contexts, ContextChange, TreeController};
use playalike_scene::{EntityId, Level, Random, Scene, Seconds, Symbol, Value, View};
use playalike_tree::movement::Ground;
use playalike_tree::{AgentInspector, Input, Intent, Outcome, StateCodec};

use crate::{AnyModel, TreeModel};

/// One player's worth of state. A clone is a snapshot, and goes on exactly as the original does.
#[derive(Clone)]
pub struct Agent {
    entity: EntityId,
    state: State,
}

#[derive(Clone)]
enum State {
    Tree(Arc<TreeModel>, Box<[u8]>, Option<Box<Controllers>>),
    Contexts(Arc<contexts::Model>, Box<contexts::Agent>),
}

/// One for each of a tree's movements.
#[derive(Clone)]
struct Controllers {
    all: Vec<TreeController>,
    /// The one that played the last tick.
    active: Option<usize>,
}

impl State {
    fn of_tree(model: &Arc<TreeModel>, block: Box<[u8]>, seed: u64) -> Self {
        let seed = Random(seed).fork(2).0;
        let all = Vec::from_iter(model.movements.iter().map(|it| TreeController::new(it, seed)));
        let controllers = (!all.is_empty()).then(|| Controllers { all, active: None }.into());
        Self::Tree(model.clone(), block, controllers)
    }
}

impl Controllers {
    #[inline(never)]
    fn tick(&mut self, model: &TreeModel, block: &mut [u8], input: Input<'_>) -> Intent {
        self.active = model.movement_on(Ground::of(&input.view.level.terrain));
        match self.active {
            Some(index) => self.all[index].tick(&model.movements[index], model, block, input),
            None => model.tick(block, input),
        }
    }
}

impl Agent {
    pub(crate) fn new(model: &AnyModel, entity: EntityId, seed: u64) -> Self {
        let state = match model {
            AnyModel::Tree(model) => State::of_tree(model, model.new_agent(seed), seed),
            AnyModel::Contexts(model) => {
                State::Contexts(model.clone(), contexts::Agent::new(model, seed).into())
            }
        };
        Self { entity, state }
    }

    /// A new agent of the same model. Its persona is one that played in a group with this one's, if
    /// any did: people who play together are often alike.
    pub fn partner(&self, entity: EntityId, seed: u64) -> Self {
        match &self.state {
            State::Tree(model, block, _) => {
                Self { entity, state: State::of_tree(model, model.new_partner(block, seed), seed) }
            }
            State::Contexts(model, agent) => Self {
                entity,
                state: State::Contexts(model.clone(), agent.partner(model, seed).into()),
            },
        }
    }

    pub(crate) fn model(&self) -> AnyModel {
        match &self.state {
            State::Tree(model, ..) => AnyModel::Tree(model.clone()),
            State::Contexts(model, _) => AnyModel::Contexts(model.clone()),
        }
    }

    pub(crate) fn transfer(&mut self, codec: &mut StateCodec<'_>) {
        match &mut self.state {
            State::Tree(model, block, controllers) => {
                model.tree.transfer(block, codec);
                for (controller, movement) in
                    controllers.iter_mut().flat_map(|it| &mut it.all).zip(&model.movements)
                {
                    controller.transfer(movement, codec);
                }
            }
            State::Contexts(model, agent) => agent.transfer(model, codec),
        }
    }

    /// The name of the player whose persona it has.
    pub fn player(&self) -> Option<&str> {
        match &self.state {
            State::Tree(model, block, _) => model.players.get(model.persona(block)?.player),
            State::Contexts(model, agent) => model.players.get(agent.player(model)?),
        }
        .map(String::as_str)
    }

    /// The entity that it plays.
    pub fn entity(&self) -> EntityId {
        self.entity
    }

    /// Decides what to do, given the time since the last tick and how the last intent went.
    ///
    /// While its entity is not in the scene, the agent asks for nothing and its state stands still.
    /// For a character that respawns, make a new agent.
    pub fn tick(
        &mut self,
        level: &Level,
        scene: &Scene,
        elapsed: Seconds,
        outcome: Outcome,
    ) -> Intent {
        // One bad frame time must not stop the agent's clock for good.
        let elapsed = Seconds(if elapsed.0.is_finite() { elapsed.0.max(0.0) } else { 0.0 });
        let input =
            View::of(self.entity, level, scene).map(|view| Input { view, elapsed, outcome });
        match (&mut self.state, input) {
            (State::Tree(model, block, None), Some(input)) => model.tick(block, input),
            (State::Tree(model, block, Some(controllers)), Some(input)) => {
                controllers.tick(model, block, input)
            }
            (State::Contexts(model, agent), Some(input)) => agent.tick(model, input),
            (State::Contexts(_, agent), None) => {
                agent.let_go();
                Intent::default()
            }
            (State::Tree(.., controllers), None) => {
                controllers.iter_mut().flat_map(|it| &mut it.all).for_each(TreeController::let_go);
                Intent::default()
            }
        }
    }

    fn contexts(&self) -> Option<(&contexts::Model, &contexts::Agent)> {
        match &self.state {
            State::Contexts(model, agent) => Some((model, agent)),
            State::Tree(..) => self.controller().map(|(model, it)| (model, &it.agent)),
        }
    }

    fn controller(&self) -> Option<(&contexts::Model, &TreeController)> {
        let State::Tree(model, _, Some(controllers)) = &self.state else { return None };
        controllers.active.map(|index| (&model.movements[index], &controllers.all[index]))
    }

    /// The keys and axes that its networks are working until the next tick, named as in the game's
    /// recordings. The others are at rest, or are the game's to work as it carries out the intent.
    pub fn controls(&self) -> impl Iterator<Item = (Symbol, Value)> + '_ {
        let keys = self.controller().into_iter().flat_map(|(model, it)| it.keys(model));
        self.contexts().into_iter().flat_map(|(model, agent)| agent.controls(model)).chain(keys)
    }

    /// Tells the agent what the game pressed for it on this tick, so that a network which takes
    /// over from a script sees the keys that went before.
    pub fn pressed(&mut self, control: Symbol, value: Value) {
        match &mut self.state {
            State::Contexts(model, agent) => agent.pressed(model, control, value),
            State::Tree(model, _, controllers) => {
                for (controller, movement) in
                    controllers.iter_mut().flat_map(|it| &mut it.all).zip(&model.movements)
                {
                    controller.agent.pressed(movement, control, value);
                }
            }
        }
    }

    /// A decision or a named value of its contexts, for one of the game's routines to act on.
    pub fn value(&self, name: Symbol) -> Value {
        self.contexts().map_or(Value::Nothing, |(model, agent)| agent.value(model, name))
    }

    /// The context in control, if contexts work its keys.
    pub fn context(&self) -> Option<Symbol> {
        self.contexts().and_then(|(model, agent)| agent.context(model))
    }

    /// The changes of context on the last tick, each with its reason.
    pub fn context_changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.contexts().into_iter().flat_map(|(_, agent)| agent.changes())
    }

    /// Whether the context in control is played by a script, with or without a network's help.
    pub fn is_scripted(&self) -> bool {
        self.contexts().is_some_and(|(_, agent)| agent.is_scripted())
    }
}

/// Internal to Playalike, and may change in any release.
#[doc(hidden)]
impl Agent {
    pub fn inspector(&self) -> Option<AgentInspector<'_>> {
        let State::Tree(model, block, _) = &self.state else { return None };
        Some(AgentInspector { tree: &model.tree, block })
    }

    /// Goes on from where it is, by its own model with other dials.
    pub fn retune(&mut self, tuned: &AnyModel) {
        match (&mut self.state, tuned) {
            (State::Tree(model, ..), AnyModel::Tree(tuned))
                if Arc::ptr_eq(&model.tree.document, &tuned.tree.document) =>
            {
                *model = tuned.clone()
            }
            (State::Contexts(model, _), AnyModel::Contexts(tuned))
                if Arc::ptr_eq(&model.behavior, &tuned.behavior) =>
            {
                *model = tuned.clone()
            }
            _ => {}
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Agent").field("entity", &self.entity).finish_non_exhaustive()
    }
}
