//! Follows one player through one recording, a decision at a time.

use std::sync::Arc;

use playalike_context::{
    Behavior, ContextId, Encoding, LARGEST_INPUT, Moment, Needs, Observer, Output,
};
use playalike_scene::recording::{Playback, Recording, Tick};
use playalike_scene::{Level, Point, Problem, Terrain, Value, View};

use super::Observation;
use super::goals::Goals;
use super::held_controls::HeldControls;
use super::moves::Moves;
use crate::TraceOrigin;

/// A tick that is stamped this share of an interval late can still belong to a decision.
const SLACK: f64 = 0.25;
/// A longer time without a tick is a pause in the game, and no play to learn from.
const LONGEST_GAP: f64 = 2.0;

/// The stretches of a recording between its pauses.
pub fn stretches<'t>(
    behavior: &Behavior,
    ticks: &'t [Tick],
) -> impl Iterator<Item = &'t [Tick]> + use<'t> {
    let longest = LONGEST_GAP.max(2.0 * behavior.interval.0);
    ticks.chunk_by(move |earlier, later| (later.time - earlier.time).0 <= longest)
}

/// Hands over each of the player's lives. `source` is the recording, or its reflection. Steering needs `goals`.
pub fn lives(
    behavior: &Behavior,
    source: &Recording,
    origin: &Arc<TraceOrigin>,
    goals: Option<&Goals>,
    mut keep: impl FnMut(Observation),
) -> Result<(), Problem> {
    let (header, player, interval) = (&source.header, &origin.player, behavior.interval.0);
    let terrain = header.terrain.clone().unwrap_or(Terrain::Open);
    let reach = goals.map(|goals| goals.reach).or(header.reach);
    let level = Level::new(header.map, terrain, reach.unwrap_or(0.0));
    let moves = behavior.steering.as_ref().zip(goals);
    let moves =
        moves.map(|(it, goals)| Moves::new(it, goals, source, player.entity, behavior.interval));
    let (mut playback, mut held_controls) =
        (Playback::new(&source.ticks), HeldControls::new(behavior, source, player.entity));
    let needs = &Needs::all(behavior);
    for stretch in stretches(behavior, &source.ticks) {
        let (start, end) = (stretch[0].time.0, stretch[stretch.len() - 1].time.0);
        let mut current: Option<Life<'_>> = None;
        let times = (0u32..).map(|decision| start + f64::from(decision) * interval);
        // The last tick starts no whole interval.
        for now in times.take_while(|now| now + SLACK * interval < end) {
            let first_new = held_controls.applied;
            held_controls.advance(now, SLACK * interval)?;
            for tick in first_new..held_controls.applied {
                if source.ticks[tick].remove.contains(&player.entity) {
                    current.take().map(Life::end).into_iter().for_each(&mut keep);
                }
                // What shows a decision may last for a single tick between two of ours.
                if let Some(life) = current.as_mut().filter(|_| tick + 1 < held_controls.applied)
                    && let Some(view) = View::of(player.entity, &level, playback.settle(tick))
                {
                    life.note_decisions(&view, now)?;
                }
            }
            if let Some(view) =
                View::of(player.entity, &level, playback.settle(held_controls.applied - 1))
            {
                let new = || {
                    let observed = Observation::new(behavior, origin.clone());
                    let (observer, moment) = (Observer::new(behavior), Moment::default());
                    Life { behavior, needs, observer, moment, observed, has_acted: false }
                };
                current.get_or_insert_with(new).observe(
                    &view,
                    &held_controls,
                    moves.as_ref(),
                    now,
                )?;
            }
        }
        current.map(Life::end).into_iter().for_each(&mut keep);
    }
    Ok(())
}

/// A life that is under way.
struct Life<'a> {
    behavior: &'a Behavior,
    needs: &'a Needs,
    observer: Observer,
    moment: Moment,
    observed: Observation,
    has_acted: bool,
}

impl Life<'_> {
    fn observe(
        &mut self,
        view: &View<'_>,
        held_controls: &HeldControls<'_>,
        moves: Option<&Moves<'_>>,
        now: f64,
    ) -> Result<(), Problem> {
        let (Self { behavior, needs, observer, moment, observed, has_acted }, tick) =
            (&mut *self, held_controls.applied - 1);
        let target = moves.and_then(|moves| moves.goals.all[tick].target);
        moves.iter().for_each(|it| {
            observer.pursue(it.steering, view, target.unwrap_or_default(), *has_acted)
        });
        let mut faults = Vec::new();
        moment.clear();
        observer.observe((behavior, needs), (view, moment), 1, |input, value, is_encoded| {
            observed.has_had_value[input] |= value != Value::Nothing;
            faults.extend((!is_encoded).then_some((input, value)));
        });
        let is_seen = |input| observer.context().is_some_and(|it| is_seen_in(behavior, it, input));
        if let Some((input, value)) = faults.into_iter().find(|&(input, _)| is_seen(input)) {
            return Err(bad_input(behavior, input, value, &observed.origin.file, now));
        }
        observed.changes.extend(observer.changes());
        observed.contexts.extend(observer.context());
        observed.frames.extend(moment.frame(0));
        for (index, codes) in observed.codes.iter_mut().enumerate() {
            let control = behavior
                .controls()
                .get(index)
                .map(|it| (it, held_controls.over_interval(index, now)));
            control
                .into_iter()
                .for_each(|(control, code)| observer.set_output(index, control.value(code)));
            codes.push(control.map(|(_, code)| code));
        }
        if let Some(moves @ Moves { steering, .. }) = moves {
            let made;
            (made, *has_acted) = moves.at(tick, now, view, &held_controls.values);
            let row = observed.contexts.len() - 1;
            let scripted = observer.code_of(steering, view, moves.scripted(tick, view));
            observed.codes[behavior.outputs.len()][row] = Some(scripted);
            let code = observer.note_move(behavior, view, made);
            observed.codes[steering.output][row] = target.map(|_| code);
            if let Some(output) = steering.tilt {
                let tilt =
                    moves.stick(&held_controls.values).map(|it| it.distance(Point::default()));
                // A stick at rest tells nothing of how far it would be pushed.
                let last = observed.codes[output][..row].last().copied().flatten();
                let tilt = tilt.filter(|&tilt| tilt > 0.0).or(last).unwrap_or(1.0);
                observer.set_output(output, Value::Number(tilt.into()));
                observed.codes[output][row] = Some(tilt);
            }
        }
        self.note_decisions(view, now)
    }

    /// Notes, at the latest decision, the first thing that each decision's expression shows.
    fn note_decisions(&mut self, view: &View<'_>, now: f64) -> Result<(), Problem> {
        for (output, codes) in self.behavior.outputs.iter().zip(&mut self.observed.codes) {
            let (Some(label), Some(code @ None)) = (&output.label, codes.last_mut()) else {
                continue;
            };
            *code = match self.observer.eval(&label.shown_by, view) {
                value if output.encoding == Encoding::Flag => value.is_true().then_some(1.0),
                value @ (Value::Entity(_) | Value::Point(_)) => {
                    let cause = format!(
                        "at t = {now:.2} in {}, the decision `{}` is shown as {value}",
                        self.observed.origin.file, output.name
                    );
                    return Err(Problem::at(&self.behavior.file, output.line, cause)
                        .hint("`shown_by` must give one of its values, or nothing"));
                }
                value => output.code(value),
            };
        }
        Ok(())
    }

    fn end(mut self) -> Observation {
        for (output, codes) in self.behavior.outputs.iter().zip(&mut self.observed.codes) {
            if let Some(label) = &output.label {
                let horizon = (label.within.0 / self.behavior.interval.0).round() as usize;
                look_ahead(codes, output, horizon);
            }
        }
        self.observed
    }
}

/// Labels each moment with what was shown next. If nothing is shown within `horizon` decisions or
/// before the life ends, a yes-or-no decision was no, and any other stays unknown.
fn look_ahead(codes: &mut [Option<f32>], output: &Output, horizon: usize) {
    let otherwise = (output.encoding == Encoding::Flag).then_some(0.0);
    let mut next_shown = None;
    for (decision, code) in codes.iter_mut().enumerate().rev() {
        next_shown = code.map(|code| (decision, code)).or(next_shown);
        *code = next_shown
            .filter(|(at, _)| at - decision <= horizon)
            .map(|(_, code)| code)
            .or(otherwise);
    }
}

fn is_seen_in(behavior: &Behavior, context: ContextId, input: usize) -> bool {
    let networks = &behavior.context(context).networks;
    let mut plans = networks.iter().map(|&index| &behavior.networks[index]);
    let mut trackers = behavior.trackers.iter().filter(|it| networks.contains(&it.network));
    plans.any(|it| it.inputs.contains(&input) || it.delayed.contains(&input))
        || trackers.any(|it| it.inputs.contains(&input))
}

fn bad_input(
    behavior: &Behavior,
    input: usize,
    value: Value,
    recording: &str,
    time: f64,
) -> Problem {
    let input = &behavior.inputs[input];
    let (fault, hint) = match value {
        Value::Number(number) if number.is_infinite() => (
            "is not a finite number".into(),
            "a division by zero, or a route that does not exist, is infinite; bound it, as in min(path(self, goal), 30)",
        ),
        Value::Number(_) => (
            format!("is {value}, over the limit of {LARGEST_INPUT:e}"),
            "bound it with min(), or compress it with asinh()",
        ),
        Value::Symbol(_) => (
            format!("is the word {value}, not a number"),
            "list its words, as in { value = \"...\", one_of = [\"a\", \"b\"] }",
        ),
        _ => (
            format!("is {value}, not a number"),
            "measure it, with exists(), distance() or bearing()",
        ),
    };
    let cause = format!("the input `{}` {fault}, at t = {time:.2} in {recording}", input.name);
    Problem::at(&behavior.file, input.formula.line, cause).hint(hint)
}
