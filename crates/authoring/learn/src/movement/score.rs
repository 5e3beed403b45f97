//! How well learned movement predicts players' keys, given the target that they turned out to use next.

use playalike_scene::{Degrees, Point, Problem};
use playalike_tree::modifiers::Modifier;
use playalike_tree::movement::{Gait, Gesture, Ground, Style, Workspace};
use playalike_tree::{Dial, Manner, Model, NodeId};

use super::follow::{Moment, Walk, follow};
use super::keys::{Chords, Keymap};
use crate::key_score::KeyTally;
use crate::{Baseline, KeyScore, Trace, TraceScore, Traces};

/// Each persona takes a run of the network, so an even sample stands for more.
const MOST_PERSONAS: usize = 8;

/// `scores` are those of the traces' actions. None if agents would not use learned movement here,
/// or the recordings hold no controls.
pub fn score_movement(
    model: &Model,
    traces: &Traces<'_>,
    scores: &[TraceScore],
) -> Result<Option<KeyScore>, Problem> {
    let gait_of = |trace: &Trace<'_>| model.gait_on(Ground::of(&trace.level.terrain));
    if traces.outlines().iter().all(|trace| model.gait_on(trace.ground).is_none()) {
        return Ok(None);
    }
    let mut chords = Chords::default();
    let of_traces = traces.map(|_, trace| {
        let gait = gait_of(trace).filter(|gait| gait.numbers.senses.ground == Ground::Grid)?;
        Some(Chords::of(&super::keys::beats(trace, gait.numbers.interval)))
    })?;
    of_traces.into_iter().flatten().for_each(|more| chords.merge(more));
    let (keymap, manners) = (chords.keymap(), manners(model));
    let tallies = traces.map(|index, trace| {
        let (gait, score) = (gait_of(trace)?, &scores[index]);
        let senses = &gait.numbers.senses;
        let walk = Walk::new(trace, &score.coverage, senses.ground, gait.numbers.interval);
        let (mut tally, mut workspace) = (KeyTally::default(), Workspace::default());
        let number = |gesture| senses.ground.gestures().position(|it| it == gesture).unwrap_or(0);
        follow(&walk, senses, &keymap, |mut moment| {
            let leaf = score.coverage.steps[moment.beat.step].as_ref().ok().map(|step| step.leaf);
            let chances = chances(model, gait, &manners, leaf, &mut moment, &mut workspace);
            let likeliest =
                (0..chances.len()).max_by(|&one, &other| chances[one].total_cmp(&chances[other]));
            let keys = [held(&walk, &keymap, gait, &moment), moment.gesture].map(number);
            let route = number(scripted(&moment));
            tally.add(keys, likeliest.unwrap_or(0), chances[keys[1]], route);
        });
        Some(tally)
    })?;
    let mut all = KeyTally::default();
    tallies.into_iter().flatten().for_each(|tally| all.merge(tally));
    Ok(all.score(Baseline::Route))
}

/// Of the personas that agents draw from, spread evenly from the slowest to the quickest.
fn manners(model: &Model) -> Vec<Manner> {
    let mut personas = Vec::from_iter(model.personas_in_play());
    personas.sort_by(|one, other| one.pace.total_cmp(&other.pace));
    let count = personas.len().clamp(1, MOST_PERSONAS);
    let persona = |place: usize| personas.get((2 * place + 1) * personas.len() / (2 * count));
    (0..count).map(|place| persona(place).map(|it| it.manner).unwrap_or_default()).collect()
}

/// How likely an agent is to make each gesture, on the way to the action of `leaf`.
fn chances(
    model: &Model,
    gait: &Gait,
    manners: &[Manner],
    leaf: Option<NodeId>,
    moment: &mut Moment<'_>,
    workspace: &mut Workspace,
) -> Vec<f64> {
    let (ground, humanness) = (gait.numbers.senses.ground, model.tuning.dials.humanness);
    let (view, goal, before) = (&moment.view, moment.goal.as_ref(), *moment.recent);
    // A Delay is asked only once its leaf is ready to act.
    let is_ready = goal.is_some_and(|goal| goal.is_in_range && !goal.is_shut);
    let delay =
        leaf.filter(|_| is_ready).and_then(|leaf| model.tree.site_at(leaf, Modifier::Delay));
    let slowness = model.slowness(delay);
    let has_a_say = slowness.is_some() && gait.way_out(view, goal, &before).is_none();
    let share = if has_a_say { humanness } else { 0.0 };
    let waited = f64::from(before.in_range_for) * gait.numbers.interval.0;
    let otherwise = match delay.and_then(|site| model.tuning.of_sites[site.index()]) {
        Some(Dial::Pinned(pause)) if waited <= humanness * pause => Gesture::Stay,
        _ => scripted(moment),
    };
    let mut chances =
        Vec::from_iter(ground.gestures().map(|it| (1.0 - share) * f64::from(it == otherwise)));
    for manner in manners {
        *moment.recent = before;
        let style = Style { manner, humanness, settings: &model.tree.settings };
        let scores =
            gait.key_scores(view, goal, moment.recent, style, slowness.unwrap_or(1.0), workspace);
        for (gesture, chance) in chances.iter_mut().enumerate() {
            *chance +=
                share * f64::from(ground.head().chance(scores, gesture)) / manners.len() as f64;
        }
    }
    chances
}

/// What the tree and the game's route make of the moment. How a game steps aside is not known here.
fn scripted(Moment { view, goal, .. }: &Moment<'_>) -> Gesture {
    match (goal, Ground::of(&view.level.terrain)) {
        (None, _) => Gesture::Stay,
        (Some(goal), _) if goal.is_in_range && goal.is_shut => Gesture::Stay,
        (Some(goal), _) if goal.is_in_range => Gesture::Use,
        (Some(_), Ground::Open) => Gesture::Route,
        (Some(goal), Ground::Grid) => {
            view.level.route(view.pose, goal.point).map_or(Gesture::Stay, |route| {
                Ground::Grid.veer(Degrees(route.0 - view.pose.facing.0))
            })
        }
    }
}

/// The gesture that the keys of the decision before would make now.
fn held(walk: &Walk<'_>, keymap: &Keymap, gait: &Gait, moment: &Moment<'_>) -> Gesture {
    let earlier = &walk.beats[..walk.beats.partition_point(|beat| beat.time < moment.beat.time)];
    let (Some(last), senses) = (earlier.last(), &gait.numbers.senses) else { return Gesture::Stay };
    let (view, goal, now) = (&moment.view, moment.goal.as_ref(), moment.beat);
    match (keymap.gesture(last, view, goal, senses.stride), senses.ground) {
        (still @ (Gesture::Stay | Gesture::Use), _) => still,
        (Gesture::Veer(parts), Ground::Grid) => {
            let heading = last.pose.facing.0 + senses.ground.turn(parts.into()).0;
            senses.ground.veer(Degrees(heading - now.pose.facing.0))
        }
        // Gestures are relative to the route, so the same stride is taken again from here.
        _ => {
            let (from, mut again) = (last.pose.position, *now);
            let here = now.pose.position;
            again.acts = false;
            again.after.position =
                Point { z: now.after.position.z, ..here + (last.after.position - from) };
            keymap.gesture(&again, view, goal, senses.stride)
        }
    }
}
