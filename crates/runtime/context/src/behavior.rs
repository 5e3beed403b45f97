//! A compiled `contexts.toml`, which `docs/reference/contexts.md` describes.

use std::path::PathBuf;

use playalike_net::Shape;
use playalike_scene::expr::VarId;
use playalike_scene::recording::{Mention, NameRole, Vocabulary};
use playalike_scene::{Problem, Seconds, Symbol, Value};
use playalike_tree::Tree;
use serde::Deserialize;

use crate::signals::{Formula, Input, Output};
use crate::steering::Steering;
use crate::tracker::{TrackerPlan, tracker_memory};

/// Play is held out in this many parts, and an ensemble has a member for each.
pub const FOLDS: usize = 5;
/// How many contexts can be active within one another.
pub const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct ContextId(pub u16);

impl ContextId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Default)]
pub struct Behavior {
    pub file: PathBuf,
    pub text: String,
    /// The time between decisions.
    pub interval: Seconds,
    /// In the file's order, which is their priority.
    pub contexts: Vec<Context>,
    pub inputs: Vec<Input>,
    /// The controls, then those of steering, and then the decisions.
    pub outputs: Vec<Output>,
    pub networks: Vec<NetworkPlan>,
    pub trackers: Vec<TrackerPlan>,
    pub scripts: Vec<ScriptFile>,
    pub mirrors: Vec<Mirror>,
    /// It is there if these contexts work the keys for a tree.
    pub steering: Option<Steering>,
    pub biases: Vec<Bias>,
    /// How many numbers the inputs of one moment take.
    pub frame_width: usize,
    /// The columns that anything reads of an earlier frame, which are all that an agent keeps of it.
    pub(crate) remembered: Vec<usize>,
    /// The contexts that are within no other.
    pub(crate) major: Vec<ContextId>,
    pub(crate) start: ContextId,
    /// Each comes after those that it reads.
    pub(crate) values: Vec<NamedValue>,
    /// Their names: the built-in ones, the outputs' latest values, and the named values.
    pub(crate) variables: Vec<Symbol>,
    pub(crate) mentions: Vec<Mention>,
}

pub(crate) const MAP: VarId = VarId(0);
pub(crate) const TIME_IN_CONTEXT: VarId = VarId(1);
pub(crate) const BUILT_IN_VARIABLES: [&str; 2] = ["map", "time_in_context"];

/// The variable that holds an output's latest value.
pub(crate) fn variable_of(output: usize) -> VarId {
    VarId((BUILT_IN_VARIABLES.len() + output) as u32)
}

#[derive(Debug)]
pub struct Context {
    pub name: Symbol,
    pub line: usize,
    pub within: Vec<ContextId>,
    /// Indices into the behavior's networks.
    pub networks: Vec<usize>,
    pub script: Option<ScriptRef>,
    /// What takes over if its networks cannot be trusted.
    pub default_script: Option<ScriptRef>,
    /// Whether entering it has the tree choose again, and as written.
    pub(crate) gives_up: bool,
    pub(crate) children: Vec<ContextId>,
    pub(crate) sentinel: Option<Rule>,
    pub(crate) until: Option<Rule>,
    pub(crate) transitions: Vec<(ContextId, Rule)>,
    /// Counted in decisions, as is the cooldown.
    pub(crate) hold: Option<u32>,
    pub(crate) cooldown: u32,
    /// The reason that is given when its hold ends or its sentinel lapses.
    pub(crate) exit_reason: Symbol,
}

impl Context {
    /// Whether it ends by itself, and hands back to the context that it interrupted.
    pub fn is_reactive(&self) -> bool {
        self.sentinel.is_some() || self.until.is_some() || self.hold.is_some()
    }
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub when: Formula,
    pub reason: Symbol,
}

/// A script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptRef {
    /// An index into the behavior's scripts.
    Tree(usize),
    /// The game's own.
    Routine(Symbol),
}

#[derive(Debug)]
pub struct ScriptFile {
    pub name: String,
    pub tree: Tree,
    /// Each of our variables that the tree reads, and the tree's own for it.
    pub(crate) bindings: Vec<(VarId, VarId)>,
}

/// A network as declared. Inputs and outputs are indices into the behavior's.
#[derive(Debug)]
pub struct NetworkPlan {
    /// The one that declares it. Others may share it.
    pub context: ContextId,
    pub line: usize,
    pub inputs: Vec<usize>,
    /// Those that it also sees at each of the delays, which count decisions from 1.
    pub delayed: Vec<usize>,
    pub delays: Vec<usize>,
    pub outputs: Vec<usize>,
    pub hidden: Vec<usize>,
    /// The input that says which moments the default preset learns from.
    pub learns_when: Option<usize>,
    /// Whether it decides once for each situation, and not on every tick that the situation lasts.
    pub is_instant: bool,
    /// Whether it is the mean of five, each trained with another fifth of the play held out.
    pub is_ensemble: bool,
    /// Whether the default preset trains it with Adam, and not with RPROP.
    pub is_minibatch: bool,
}

/// A designer's change to the odds of a choice: they are multiplied by `odds` to the power of an input.
#[derive(Debug)]
pub struct Bias {
    pub name: Symbol,
    /// Several biases may share one.
    pub dial: Symbol,
    pub input: usize,
    pub output: usize,
    /// Among the output's scores, the one for the input's first column.
    pub first_score: usize,
    pub(crate) odds: f64,
}

#[derive(Debug)]
pub(crate) struct NamedValue {
    pub variable: VarId,
    pub kind: ValueKind,
    pub formula: Formula,
    pub definition: String,
    /// Its places among an agent's variables and timers, as far as its kind has them.
    pub kept: VarId,
    pub timer: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Plain,
    Previous,
    Since,
    SinceChange,
}

impl ValueKind {
    /// Whether an agent keeps a value for it between decisions.
    pub fn keeps_value(self) -> bool {
        matches!(self, Self::Previous | Self::SinceChange)
    }

    pub fn is_timer(self) -> bool {
        matches!(self, Self::Since | Self::SinceChange)
    }
}

/// A symmetry of the game: what else changes when the world is reflected.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mirror {
    #[serde(skip)]
    #[doc(hidden)]
    pub line: usize,
    pub axis: MirrorAxis,
    /// Attributes and controls whose sign changes.
    #[serde(default)]
    pub negate: Vec<Symbol>,
    /// Pairs of attributes, controls or words that change places.
    #[serde(default)]
    pub swap: Vec<[Symbol; 2]>,
}

impl Mirror {
    /// With the names whose sign changes, and the pairs that change places.
    pub fn new(axis: MirrorAxis, negate: &[&str], swap: &[[&str; 2]]) -> Self {
        let negate = negate.iter().copied().map(Symbol::new).collect();
        Self { line: 0, axis, negate, swap: swap.iter().map(|it| it.map(Symbol::new)).collect() }
    }
}

/// The coordinate that is reversed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MirrorAxis {
    X,
    Y,
}

impl Behavior {
    pub fn context(&self, id: ContextId) -> &Context {
        &self.contexts[id.index()]
    }

    pub(crate) fn variable(&self, name: Symbol) -> Option<VarId> {
        self.variables.iter().position(|&known| known == name).map(|index| VarId(index as u32))
    }

    /// The outputs that a game carries out and records.
    pub fn controls(&self) -> &[Output] {
        self.steering.as_ref().map_or(self.pressed(), |steering| &self.outputs[..steering.output])
    }

    /// Those, and the outputs of steering.
    pub fn pressed(&self) -> &[Output] {
        &self.outputs[..self.outputs.partition_point(|output| output.label.is_none())]
    }

    /// How many decisions back anything looks.
    pub fn longest_delay(&self) -> usize {
        let delays = self.networks.iter().flat_map(|plan| plan.delays.iter().copied());
        delays.fold(
            if self.trackers.is_empty() { 1 } else { tracker_memory(self.interval.0) },
            usize::max,
        )
    }

    pub(crate) fn columns_read_later(&self) -> Vec<usize> {
        let networks = self.networks.iter();
        // An instant network runs only if its inputs differ from the last.
        let lists = networks.map(|it| if it.is_instant { &it.inputs } else { &it.delayed });
        let mut is_read = vec![false; self.frame_width];
        for &input in lists.chain(self.trackers.iter().map(|it| &it.inputs)).flatten() {
            is_read[self.inputs[input].columns.clone()].fill(true);
        }
        (0..self.frame_width).filter(|&column| is_read[column]).collect()
    }

    /// The steering, if this output is its `move`.
    pub fn steering_of(&self, output: usize) -> Option<&Steering> {
        self.steering.as_ref().filter(|steering| steering.output == output)
    }

    /// Whether the network's outputs are decisions for a script, and not controls.
    pub fn decides(&self, plan: &NetworkPlan) -> bool {
        plan.outputs.iter().any(|&output| self.outputs[output].label.is_some())
    }

    pub fn output_names(&self, plan: &NetworkPlan) -> Vec<&'static str> {
        plan.outputs.iter().map(|&output| self.outputs[output].name.as_str()).collect()
    }

    pub fn parent_names(&self, context: &Context) -> Vec<&'static str> {
        context.within.iter().map(|&parent| self.context(parent).name.as_str()).collect()
    }

    /// The game's routines that it may ask for, each with the context that does.
    pub fn routines(&self) -> impl Iterator<Item = (Symbol, &Context)> {
        self.contexts.iter().flat_map(|context| {
            let scripts = [context.script, context.default_script].into_iter();
            scripts.filter_map(move |script| match script {
                Some(ScriptRef::Routine(name)) => Some((name, context)),
                _ => None,
            })
        })
    }

    /// Whether a network plays in a context, and so learns from it.
    pub fn plays_in(&self, plan: &NetworkPlan, context: ContextId) -> bool {
        self.context(context).networks.iter().any(|&it| std::ptr::eq(&self.networks[it], plan))
    }

    pub fn describe(&self, script: ScriptRef) -> String {
        match script {
            ScriptRef::Tree(index) => self.scripts[index].name.clone(),
            ScriptRef::Routine(name) => format!("the game's routine “{name}”"),
        }
    }

    /// The names that this file and its scripts use, and `source` does not. Those with a hint
    /// are most likely mistakes.
    pub fn unknown_names(&self, known: &Vocabulary, source: &str) -> Vec<Problem> {
        let in_scripts =
            self.scripts.iter().flat_map(|script| script.tree.unknown_names(known, source));
        let roles = [NameRole::Attribute, NameRole::Control, NameRole::Word];
        let choices = || self.outputs.iter().filter(|it| matches!(it.shape(), Shape::Choice(_)));
        let is_listed = |name| choices().any(|output| output.code(Value::Symbol(name)).is_some());
        let mirrored = self.mirrors.iter().flat_map(|mirror| {
            mirror.negate.iter().chain(mirror.swap.as_flattened()).map(|&name| (name, mirror.line))
        });
        let is_known = |name| is_listed(name) || roles.iter().any(|&role| known.has(role, name));
        let in_mirrors = mirrored.filter(|&(name, _)| !is_known(name)).map(|(name, line)| {
            let cause = format!("this mirror names `{name}`, which does not occur in {source}");
            let hint =
                "it takes the names of attributes and controls, and the words that they hold.";
            Problem::at(&self.file, line, cause).hint(hint)
        });
        // A rule or an input on an attribute that is never there would quietly do nothing.
        let insist = |mention: &Mention| {
            let mut problem = known.lacks(&self.file, &[*mention], source).pop()?;
            if matches!(mention.0, NameRole::Attribute | NameRole::Control) {
                problem.hint.get_or_insert_with(|| {
                    format!("`playalike check` on a recording lists its {}s.", mention.0.noun())
                });
            }
            Some(problem)
        };
        self.mentions.iter().filter_map(insist).chain(in_mirrors).chain(in_scripts).collect()
    }

    /// The length of so many decisions, without the noise of a product of rounded numbers.
    pub fn seconds(&self, decisions: u32) -> f64 {
        (f64::from(decisions) * self.interval.0 * 1e6 + 0.5) as i64 as f64 / 1e6
    }
}
