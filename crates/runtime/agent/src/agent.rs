use std::fmt;
use std::sync::Arc;

use playalike_context::{self as contexts, ContextChange};
use playalike_scene::{EntityId, Level, Scene, Seconds, Symbol, Value, View};
use playalike_tree::{AgentInspector, Input, Intent, Outcome, StateCodec};

use crate::AnyModel;

/// One player's worth of state. A clone is a snapshot, and goes on exactly as the original does.
#[derive(Clone)]
pub struct Agent {
    entity: EntityId,
    state: State,
}

#[derive(Clone)]
enum State {
    Tree(Arc<playalike_tree::Model>, Box<[u8]>),
    Contexts(Arc<contexts::Model>, Box<contexts::Agent>),
}

impl Agent {
    pub(crate) fn new(model: &AnyModel, entity: EntityId, seed: u64) -> Self {
        let state = match model {
            AnyModel::Tree(model) => State::Tree(model.clone(), model.new_agent(seed)),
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
            State::Tree(model, block) => {
                Self { entity, state: State::Tree(model.clone(), model.new_partner(block, seed)) }
            }
            State::Contexts(..) => Self::new(&self.model(), entity, seed),
        }
    }

    pub(crate) fn model(&self) -> AnyModel {
        match &self.state {
            State::Tree(model, _) => AnyModel::Tree(model.clone()),
            State::Contexts(model, _) => AnyModel::Contexts(model.clone()),
        }
    }

    pub(crate) fn transfer(&mut self, codec: &mut StateCodec<'_>) {
        match &mut self.state {
            State::Tree(model, block) => model.tree.transfer(block, codec),
            State::Contexts(model, agent) => agent.transfer(model, codec),
        }
    }

    /// The name of the player whose persona it has.
    pub fn player(&self) -> Option<&str> {
        let State::Tree(model, block) = &self.state else { return None };
        model.players.get(model.persona(block)?.player).map(String::as_str)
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
            (State::Tree(model, block), Some(input)) => model.tick(block, input),
            (State::Contexts(model, agent), Some(input)) => agent.tick(model, input),
            (State::Contexts(_, agent), None) => {
                agent.let_go();
                Intent::default()
            }
            (State::Tree(..), None) => Intent::default(),
        }
    }

    fn contexts(&self) -> Option<(&contexts::Model, &contexts::Agent)> {
        if let State::Contexts(model, agent) = &self.state { Some((model, agent)) } else { None }
    }

    /// The keys and axes that its networks are working until the next tick, named as in the game's
    /// recordings. The others are at rest, or are the game's to work as it carries out the intent.
    pub fn controls(&self) -> impl Iterator<Item = (Symbol, Value)> + '_ {
        self.contexts().into_iter().flat_map(|(model, agent)| agent.controls(model))
    }

    /// Tells the agent what the game pressed for it on this tick, so that a network which takes
    /// over from a script sees the keys that went before.
    pub fn pressed(&mut self, control: Symbol, value: Value) {
        if let State::Contexts(model, agent) = &mut self.state {
            agent.pressed(model, control, value);
        }
    }

    /// A decision or a named value of its contexts, for one of the game's routines to act on.
    pub fn value(&self, name: Symbol) -> Value {
        self.contexts().map_or(Value::Nothing, |(model, agent)| agent.value(model, name))
    }

    /// The context in control, if it plays by contexts.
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
        let State::Tree(model, block) = &self.state else { return None };
        Some(AgentInspector { tree: &model.tree, block })
    }

    /// Goes on from where it is, by its own model with other dials.
    pub fn retune(&mut self, tuned: &AnyModel) {
        if let (State::Tree(model, _), AnyModel::Tree(tuned)) = (&mut self.state, tuned)
            && Arc::ptr_eq(&model.tree.document, &tuned.tree.document)
        {
            *model = tuned.clone();
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Agent").field("entity", &self.entity).finish_non_exhaustive()
    }
}
