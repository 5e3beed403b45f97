//! How well learned movement predicts players' keys, given the target that they turned out to use next.

use playalike_scene::{Degrees, Point, Problem};
use playalike_tree::modifiers::Modifier;
use playalike_tree::movement::{Ground, MoveChoice, MovementModel, SamplingOptions, Workspace};
use playalike_tree::{Dial, Model, MovementStyle, NodeId};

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
    let movement_of = |trace: &Trace<'_>| model.movement_on(Ground::of(&trace.level.terrain));
    if traces.infos().iter().all(|trace| model.movement_on(trace.ground).is_none()) {
        return Ok(None);
    }
    let mut chords = Chords::default();
    let of_traces = traces.map(|_, trace| {
        let movement =
            movement_of(trace).filter(|movement| movement.numbers.senses.ground == Ground::Grid)?;
        Some(Chords::of(&super::keys::time_steps(trace, movement.numbers.interval)))
    })?;
    of_traces.into_iter().flatten().for_each(|more| chords.merge(more));
    let (keymap, styles) = (chords.keymap(), styles(model));
    let tallies = traces.map(|index, trace| {
        let (movement, score) = (movement_of(trace)?, &scores[index]);
        let senses = &movement.numbers.senses;
        let walk = Walk::new(trace, &score.coverage, senses.ground, movement.numbers.interval);
        let (mut tally, mut workspace) = (KeyTally::default(), Workspace::default());
        let number = |choice| senses.ground.move_choices().position(|it| it == choice).unwrap_or(0);
        follow(&walk, senses, &keymap, |mut moment| {
            let leaf =
                score.coverage.steps[moment.time_step.step].as_ref().ok().map(|step| step.leaf);
            let chances = chances(model, movement, &styles, leaf, &mut moment, &mut workspace);
            let likeliest =
                (0..chances.len()).max_by(|&one, &other| chances[one].total_cmp(&chances[other]));
            let keys = [held(&walk, &keymap, movement, &moment), moment.choice].map(number);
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
fn styles(model: &Model) -> Vec<MovementStyle> {
    let mut personas = Vec::from_iter(model.personas_in_play());
    personas.sort_by(|one, other| one.pace.total_cmp(&other.pace));
    let count = personas.len().clamp(1, MOST_PERSONAS);
    let persona = |place: usize| personas.get((2 * place + 1) * personas.len() / (2 * count));
    (0..count).map(|place| persona(place).map(|it| it.style).unwrap_or_default()).collect()
}

/// How likely an agent is to make each move, on the way to the action of `leaf`.
fn chances(
    model: &Model,
    movement: &MovementModel,
    styles: &[MovementStyle],
    leaf: Option<NodeId>,
    moment: &mut Moment<'_>,
    workspace: &mut Workspace,
) -> Vec<f64> {
    let (ground, humanness) = (movement.numbers.senses.ground, model.tuning.dials.humanness);
    let (view, goal, before) = (&moment.view, moment.goal.as_ref(), *moment.recent);
    // A Delay is asked only once its leaf is ready to act.
    let is_ready = goal.is_some_and(|goal| goal.is_in_range && !goal.is_shut);
    let delay =
        leaf.filter(|_| is_ready).and_then(|leaf| model.tree.site_at(leaf, Modifier::Delay));
    let slowness = model.slowness(delay);
    let has_a_say = slowness.is_some() && movement.way_out(view, goal, &before).is_none();
    let share = if has_a_say { humanness } else { 0.0 };
    let waited = f64::from(before.in_range_for) * movement.numbers.interval.0;
    let otherwise = match delay.and_then(|site| model.tuning.of_sites[site.index()]) {
        Some(Dial::Pinned(pause)) if waited <= humanness * pause => MoveChoice::Stay,
        _ => scripted(moment),
    };
    let mut chances =
        Vec::from_iter(ground.move_choices().map(|it| (1.0 - share) * f64::from(it == otherwise)));
    for style in styles {
        *moment.recent = before;
        let sampling = SamplingOptions { style, humanness, settings: &model.tree.settings };
        let slowness = slowness.unwrap_or(1.0);
        let scores = movement.key_scores(view, goal, moment.recent, sampling, slowness, workspace);
        for (choice, chance) in chances.iter_mut().enumerate() {
            *chance +=
                share * f64::from(ground.head().chance(scores, choice)) / styles.len() as f64;
        }
    }
    chances
}

/// What the tree and the game's route make of the moment. How a game steps aside is not known here.
fn scripted(Moment { view, goal, .. }: &Moment<'_>) -> MoveChoice {
    match (goal, Ground::of(&view.level.terrain)) {
        (None, _) => MoveChoice::Stay,
        (Some(goal), _) if goal.is_in_range && goal.is_shut => MoveChoice::Stay,
        (Some(goal), _) if goal.is_in_range => MoveChoice::Use,
        (Some(_), Ground::Open) => MoveChoice::Route,
        (Some(goal), Ground::Grid) => {
            view.level.route(view.pose, goal.point).map_or(MoveChoice::Stay, |route| {
                Ground::Grid.veer(Degrees(route.0 - view.pose.facing.0))
            })
        }
    }
}

/// The move that the keys of the decision before would make now.
fn held(
    walk: &Walk<'_>,
    keymap: &Keymap,
    movement: &MovementModel,
    moment: &Moment<'_>,
) -> MoveChoice {
    let earlier = &walk.time_steps
        [..walk.time_steps.partition_point(|time_step| time_step.time < moment.time_step.time)];
    let (Some(last), senses) = (earlier.last(), &movement.numbers.senses) else {
        return MoveChoice::Stay;
    };
    let (view, goal, now) = (&moment.view, moment.goal.as_ref(), moment.time_step);
    match (keymap.choice(last, view, goal, senses.stride), senses.ground) {
        (still @ (MoveChoice::Stay | MoveChoice::Use), _) => still,
        (MoveChoice::Veer(parts), Ground::Grid) => {
            let heading = last.pose.facing.0 + senses.ground.turn(parts.into()).0;
            senses.ground.veer(Degrees(heading - now.pose.facing.0))
        }
        // Moves are relative to the route, so the same stride is taken again from here.
        _ => {
            let (from, mut again) = (last.pose.position, *now);
            let here = now.pose.position;
            again.acts = false;
            again.after.position =
                Point { z: now.after.position.z, ..here + (last.after.position - from) };
            keymap.choice(&again, view, goal, senses.stride)
        }
    }
}
