//! The players' actions, each with what is needed of the scene in which it was taken.

use std::collections::BTreeMap;

use playalike_scene::recording::{Action, Playback};
use playalike_scene::{EntityId, Pose, Random, Scene, Symbol, Value, View};
use playalike_tree::choice::{Family, Feature};
use playalike_tree::parameters::{Anchor, Frame, ParameterPolicy, observe};
use playalike_tree::{NodeId, Tree};

use crate::statistics::grouped;
use crate::{Trace, TraceResult, Traces};

/// Of each verb. Beyond this, a random share is used.
const MOST_EXAMPLES: usize = 4000;
/// So many of a player's actions are kept or dropped together, since each is a feature for the next.
const RUN: usize = 32;
/// Of the kinds in a scene, so many of the nearest can be what a point is measured from.
const MOST_KINDS: usize = 32;

pub struct Example {
    pub action: Action,
    /// The one that explains its verb and target.
    pub leaf: Option<NodeId>,
    pub player: Option<usize>,
    /// Whether the example before it is the same player's last action with this verb.
    pub follows: bool,
    pub features: Vec<(Feature, f32)>,
    /// By how much each number of the actor and the target had changed once the action was over.
    pub changes: Vec<(Feature, f64)>,

    pub anchors: Vec<(Anchor, Pose, Option<EntityId>)>,
    pub near: f32,
}

impl Example {
    pub fn pose(&self, anchor: Anchor) -> Option<Pose> {
        Some(self.anchors.iter().find(|known| known.0 == anchor)?.1)
    }

    pub fn frame(&self, origin: Anchor, toward: Option<Anchor>) -> Option<Frame> {
        Frame::new(origin, toward, &|anchor| self.pose(anchor))
    }

    pub fn is_anchor(&self, anchor: Anchor, entity: EntityId) -> bool {
        self.anchors.iter().any(|known| (known.0, known.2) == (anchor, Some(entity)))
    }
}

/// Picks examples of each verb that the tree can perform and that ever has a point or args.
pub struct Gatherer<'a> {
    tree: &'a Tree,
    players: Vec<String>,
    /// Of each verb's actions.
    shares: BTreeMap<Symbol, f64>,
}

impl<'a> Gatherer<'a> {
    pub fn new(tree: &'a Tree, traces: &Traces<'_>) -> Self {
        let uses = grouped(traces.infos().iter().flat_map(|info| &info.verbs));
        let mut shares = BTreeMap::new();
        for (&verb, uses) in uses {
            if uses.iter().any(|&&(_, has_any)| has_any) && leaves(tree, verb).next().is_some() {
                let total: usize = uses.iter().map(|(count, _)| count).sum();
                shares.insert(verb, MOST_EXAMPLES as f64 / total as f64);
            }
        }
        Self { tree, players: traces.players(), shares }
    }

    /// Those of the trace with this index.
    pub fn examples(&self, index: usize, trace: &Trace<'_>, result: &TraceResult) -> Vec<Example> {
        let mut examples = Vec::new();
        let is_kept = |earlier: usize, verb| {
            let lot = Random(index as u64).fork((earlier / RUN) as u64).unit();
            self.shares.get(&verb).is_some_and(|&share| lot < share)
        };
        visit((self.tree, None), trace, result, &self.players, is_kept, |_, example, _| {
            examples.push(example)
        });
        examples
    }
}

/// Meets the steps that are wanted, by their verb and how often it was used before. If the
/// `policies` are learned already, an example has only what they go by.
pub fn visit(
    (tree, policies): (&Tree, Option<&[ParameterPolicy]>),
    trace: &Trace<'_>,
    result: &TraceResult,
    players: &[String],
    is_wanted: impl Fn(usize, Symbol) -> bool,
    mut meet: impl FnMut(usize, Example, &View<'_>),
) {
    let ticks = &trace.recording.ticks;
    let (mut playback, mut uses) = (Playback::new(ticks), BTreeMap::new());
    let player = players.iter().position(|name| *name == trace.player.name);
    let any = |uses: fn(&ParameterPolicy) -> bool| policies.is_none_or(|all| all.iter().any(uses));
    let settings = any(ParameterPolicy::uses_notices).then_some(&tree.settings);
    let has_anchors = any(|policy| policy.choices.iter().any(|choice| choice.origin.is_some()));
    for (index, step) in trace.steps.iter().enumerate() {
        let action = step.action;
        let earlier = *uses.entry(action.verb).and_modify(|count| *count += 1).or_insert(0);
        if !is_wanted(earlier, action.verb) {
            continue;
        }
        playback.settle(step.action_tick);
        let end = action.end.unwrap_or(ticks[step.action_tick].time);
        let after = ticks.partition_point(|tick| tick.time.reached_by(end));
        let later =
            if policies.is_none() { numbers(playback.seek(after), action) } else { Vec::new() };
        let scene = playback.seek(step.action_tick);
        let Some(view) = View::of(action.actor, &trace.level, scene) else { continue };
        let change = |(feature, before): (Feature, f64)| {
            later
                .iter()
                .find(|(known, _)| *known == feature)
                .map(|(_, now)| (feature, now - before))
        };
        let mut features = Vec::new();
        observe(&view, settings, action.target, &mut features);
        let example = Example {
            action: action.clone(),
            leaf: result.steps[index].as_ref().ok().map(|explained| explained.leaf),
            player,
            follows: earlier > 0 && is_wanted(earlier - 1, action.verb),
            features,
            changes: numbers(scene, action).into_iter().filter_map(change).collect(),
            anchors: if has_anchors { anchors(&view, action) } else { Vec::new() },
            near: trace.near(),
        };
        meet(index, example, &view);
    }
}

fn numbers(scene: &Scene, action: &Action) -> Vec<(Feature, f64)> {
    let both = [(Family::Own, Some(action.actor)), (Family::Target, action.target)];
    let there = both.into_iter().filter_map(|(family, id)| Some((family, scene.get(id?)?)));
    let values = there.flat_map(|(family, entity)| Feature::of_attributes(family, entity));
    let number =
        |(feature, value)| if let Value::Number(it) = value { Some((feature, it)) } else { None };
    values.filter_map(number).collect()
}

fn anchors(view: &View<'_>, action: &Action) -> Vec<(Anchor, Pose, Option<EntityId>)> {
    let locate = |anchor: Anchor| {
        let id = anchor.entity(view, action.target).map(|entity| entity.id());
        Some((anchor, anchor.pose(view, action.target)?, id))
    };
    let kinds = rustc_hash::FxHashSet::from_iter(view.scene.entities().map(|entity| entity.kind()));
    let mut nearest = Vec::from_iter(kinds.into_iter().map(Anchor::Nearest).filter_map(locate));
    let distance = |pose: &Pose| view.pose.position.distance(pose.position);
    nearest.sort_by(|one, other| {
        distance(&one.1).total_cmp(&distance(&other.1)).then(one.0.cmp(&other.0))
    });
    nearest.truncate(MOST_KINDS);
    let fixed = [Anchor::Target, Anchor::Actor, Anchor::Map(view.level.map)];
    fixed.into_iter().filter_map(locate).chain(nearest).collect()
}

/// The leaves that perform the verb.
pub fn leaves(tree: &Tree, verb: Symbol) -> impl Iterator<Item = NodeId> {
    tree.nodes().filter(move |&node| tree.is_action_leaf(node) && tree.verbs(node).contains(&verb))
}
