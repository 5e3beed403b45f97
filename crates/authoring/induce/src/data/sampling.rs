//! Which steps are studied, and at which moment of each the player chose.

use std::collections::BTreeMap;

use playalike_learn::{Step, Trace, Traces};
use playalike_scene::recording::Playback;
use playalike_scene::{Attributes, Entity, Random, Scene, Symbol, Value, View};

/// More would find the same tree, later.
const MOST_STEPS: usize = 12_000;
/// So many steps of each verb are kept, however rare it is.
const FEWEST_OF_A_VERB: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    Nothing,
    Oneself,
    Entity,
}

/// One action, with what it changed.
pub struct Deed {
    pub verb: Symbol,
    pub aim: Aim,
    /// The index of its step, and the tick at which the player set off.
    pub step: usize,
    pub choice_tick: usize,
    /// The player's attributes as the step starts, on setting off, on acting and afterwards.
    pub own: [Attributes; 4],
    pub target: Option<Target>,
}

pub struct Target {
    pub kind: Symbol,
    /// When it is acted on, and afterwards.
    pub before: Attributes,
    pub after: Option<Attributes>,
    /// The route to it when it is acted on, if that is beyond the player's reach.
    pub range: Option<f32>,
    pub has_moved: bool,
    /// Whether it came into the scene during the step.
    pub is_new: bool,
}

/// Chooses steps at random, but the same ones for the same data.
pub struct Sampler(BTreeMap<Symbol, f64>);

impl Sampler {
    pub fn new(traces: &Traces<'_>) -> Self {
        let mut uses = BTreeMap::new();
        for (&verb, &(count, _)) in traces.infos().iter().flat_map(|info| &info.verbs) {
            *uses.entry(verb).or_insert(0) += count;
        }
        let share = MOST_STEPS as f64 / uses.values().sum::<usize>() as f64;
        let share_of = |count: usize| share.max(FEWEST_OF_A_VERB as f64 / count as f64);
        Self(uses.into_iter().map(|(verb, count)| (verb, share_of(count))).collect())
    }

    /// Those of the trace with this index. `visit` sees the scene in which each was taken.
    pub fn deeds(
        &self,
        index: usize,
        trace: &Trace<'_>,
        mut visit: impl FnMut(&Scene),
    ) -> Vec<Deed> {
        let (mut playback, mut lots) =
            (Playback::new(&trace.recording.ticks), Random(index as u64));
        let steps = trace.steps.iter().enumerate();
        let kept = steps.filter(|(_, step)| lots.unit() < self.0[&step.action.verb]);
        kept.filter_map(|(index, step)| deed(trace, (index, step), &mut playback, &mut visit))
            .collect()
    }
}

fn deed(
    trace: &Trace<'_>,
    (index, step): (usize, &Step<'_>),
    playback: &mut Playback<'_>,
    visit: &mut impl FnMut(&Scene),
) -> Option<Deed> {
    let player = trace.player.entity;
    let starting = playback.settle(step.first_tick).get(player)?.clone();
    let scene = playback.seek(step.action_tick);
    visit(scene);
    let view = View::of(player, &trace.level, scene)?;
    let acting = scene.get(player)?.attributes.clone();
    let aimed_at =
        step.action.target.filter(|&id| id != player).and_then(|id| scene.get(id)).cloned();
    let way = aimed_at.as_ref().map(|it| view.path_to(Value::Entity(it.id())));

    let find = |scene: &Scene| {
        let target = aimed_at.as_ref()?;
        scene.get(target.id()).filter(|it| it.kind() == target.kind()).map(|it| it.pose.position)
    };
    let mut ticks = step.first_tick..step.action_tick;
    let offered =
        ticks.clone().find(|&tick| aimed_at.is_none() || find(playback.seek(tick)).is_some());
    let has_left = |scene: &Scene| scene.get(player).is_none_or(|it| it.pose != starting.pose);
    let sets_off = ticks.find(|&tick| has_left(playback.seek(tick + 1)));
    let choice_tick = offered.zip(sets_off).map_or(step.action_tick, |(one, other)| one.max(other));
    let scene = playback.seek(choice_tick);
    let (choosing, place) = (scene.get(player)?.attributes.clone(), find(scene));

    let next = trace.steps.get(index + 1).map_or(0, |next| next.first_tick);
    let scene = playback.seek(next.max(step.action_tick + 1));
    let attributes_of = |id| scene.get(id).map(|it: &Entity| it.attributes.clone());
    let afterwards = attributes_of(player).unwrap_or_else(|| acting.clone());
    let target = aimed_at.as_ref().map(|it| Target {
        kind: it.kind(),
        before: it.attributes.clone(),
        after: attributes_of(it.id()),
        range: way.filter(|&way| way.is_finite() && way > trace.level.range()),
        has_moved: place != Some(it.pose.position),
        is_new: offered != Some(step.first_tick) && step.first_tick < step.action_tick,
    });
    let aim = match step.action.target {
        _ if target.is_some() => Aim::Entity,
        Some(id) if id == player => Aim::Oneself,
        _ => Aim::Nothing,
    };
    let own = [starting.attributes, choosing, acting, afterwards];
    Some(Deed { verb: step.action.verb, aim, step: index, choice_tick, own, target })
}
