use std::fmt;
use std::sync::Arc;

use playalike_context::{self as contexts, ContextChange, Moment, TreeController};
use playalike_scene::{EntityId, Level, Random, Scene, Seconds, Symbol, Value, View};
use playalike_tree::movement::Ground;
use playalike_tree::{AgentInspector, Input, Intent, Outcome, StateCodec, Tree};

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
    #[inline]
    pub fn tick(
        &mut self,
        level: &Level,
        scene: &Scene,
        elapsed: Seconds,
        outcome: Outcome,
    ) -> Intent {
        if let State::Tree(model, block, None) = &mut self.state
            && let Some(view) = View::of(self.entity, level, scene)
        {
            return model.tick(block, Input { view, elapsed: checked(elapsed), outcome });
        }
        self.tick_in_stages(level, scene, elapsed, outcome)
    }

    #[inline(never)]
    fn tick_in_stages(
        &mut self,
        level: &Level,
        scene: &Scene,
        elapsed: Seconds,
        outcome: Outcome,
    ) -> Intent {
        let input = self.input(level, scene, elapsed, outcome);
        Moment::lend(1, |moments| {
            let mut intent = self.begin(input, &mut moments[0]);
            self.networks().into_iter().for_each(|model| model.infer(moments));
            self.finish(input, &mut moments[0], &mut intent);
            intent
        })
    }

    /// None while its entity is not in the scene.
    #[inline]
    pub(crate) fn input<'a>(
        &self,
        level: &'a Level,
        scene: &'a Scene,
        elapsed: Seconds,
        outcome: Outcome,
    ) -> Option<Input<'a>> {
        Some(Input {
            view: View::of(self.entity, level, scene)?,
            elapsed: checked(elapsed),
            outcome,
        })
    }

    /// Reads a little of all that a tick starts with, so that the processor fetches it for several agents at once.
    pub(crate) fn preload(&self, scene: &Scene) {
        const CACHE_LINE: usize = 64;
        let attributes = scene.get(self.entity).into_iter().flat_map(|it| it.attributes.iter());
        let mut sum = attributes.step_by(2).fold(0, |sum, (name, _)| sum ^ name.to_bits());
        if let State::Tree(_, block, _) = &self.state {
            sum ^= u32::from(block.iter().step_by(CACHE_LINE).fold(0, |sum, byte| sum ^ byte));
        }
        std::hint::black_box(sum ^ self.contexts().map_or(0, |(_, agent)| agent.preload()));
    }

    /// The part of a tick before its networks infer.
    pub(crate) fn begin(&mut self, input: Option<Input<'_>>, moment: &mut Moment) -> Intent {
        moment.clear();
        match (&mut self.state, input) {
            (State::Tree(model, block, None), Some(input)) => return model.tick(block, input),
            (State::Tree(model, block, Some(controllers)), Some(input)) => {
                controllers.active = model.movement_on(Ground::of(&input.view.level.terrain));
                let Some(index) = controllers.active else { return model.tick(block, input) };
                return controllers.all[index].begin(
                    (&model.movements[index], model),
                    block,
                    input,
                    moment,
                );
            }
            (State::Contexts(model, agent), Some(input)) => agent.begin(model, input, moment),
            (State::Contexts(_, agent), None) => agent.let_go(),
            (State::Tree(.., controllers), None) => {
                controllers.iter_mut().flat_map(|it| &mut it.all).for_each(TreeController::let_go)
            }
        }
        Intent::default()
    }

    /// The model that is to infer for it.
    pub(crate) fn networks(&self) -> Option<&contexts::Model> {
        self.contexts().map(|(model, _)| model)
    }

    /// The part after that, which completes the intent.
    pub(crate) fn finish(
        &mut self,
        input: Option<Input<'_>>,
        moment: &mut Moment,
        intent: &mut Intent,
    ) {
        match (&mut self.state, input) {
            (State::Tree(model, _, Some(controllers)), Some(input))
                if let Some(index) = controllers.active =>
            {
                controllers.all[index].finish(&model.movements[index], input, moment, intent)
            }
            (State::Contexts(model, agent), Some(input)) => {
                *intent = agent.finish(model, input, moment)
            }
            _ => {}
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
    /// Whether its ticks call any of the game's own leaves.
    pub fn has_custom_leaves(&self) -> bool {
        let model = self.model();
        let scripts =
            model.contexts().iter().flat_map(|it| &it.behavior.scripts).map(|it| &it.tree);
        scripts.chain(model.tree().map(|it| &it.tree)).any(Tree::has_custom_leaves)
    }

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

/// One bad frame time must not stop a clock for good.
#[inline]
pub(crate) fn checked(elapsed: Seconds) -> Seconds {
    Seconds(if (0.0..f64::INFINITY).contains(&elapsed.0) { elapsed.0 } else { 0.0 })
}

impl fmt::Debug for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Agent").field("entity", &self.entity).finish_non_exhaustive()
    }
}
