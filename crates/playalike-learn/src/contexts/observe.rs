//! The paper's contextual observation module: one player, resampled to the behavior's decisions.

use std::hash::{Hash, Hasher};

use playalike_context::{
    Behavior, ContextChange, ContextId, Encoding, Label, Mirror, Observer, Output,
};
use playalike_scene::recording::{Playback, Player, Recording};
use playalike_scene::{Level, Problem, Seconds, Terrain, Value, View};
use rayon::prelude::*;
use rustc_hash::{FxHashSet, FxHasher};

use super::hands::Hands;
use super::mirror::mirrored;
use super::requirements;

/// A tick that is stamped this share of an interval late still belongs to a decision.
const SLACK: f64 = 0.25;
/// Of all observations together, which makes a gigabyte.
const MOST_NUMBERS: f64 = 250e6;

/// One life of one player: from entering the scene until leaving it.
#[derive(Clone, Debug)]
pub struct Observation<'a> {
    pub recording: &'a Recording,
    pub player: &'a Player,
    pub start: Seconds,
    /// The context in control at each decision.
    pub contexts: Vec<ContextId>,
    /// Each with the decision at which it came.
    pub changes: Vec<(usize, ContextChange)>,
    /// The same life in each of the behavior's mirrors.
    pub(super) reflections: Vec<Self>,
    frames: Vec<f32>,
    frame_width: usize,
    /// For each output, its code at each decision, where that is known.
    pub(super) codes: Vec<Vec<Option<f32>>>,
}

impl<'a> Observation<'a> {
    /// Every life of every player who has controls, in an order that depends on contents alone.
    pub fn all(
        behavior: &Behavior,
        recordings: &'a [Recording],
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        let player_seconds =
            |recording: &Recording| recording.duration().0 * recording.header.players.len() as f64;
        let decisions = recordings.iter().map(player_seconds).sum::<f64>() / behavior.interval.0;
        let width = (behavior.frame_width + 2 * behavior.outputs.len() + 1) * (1 + mirrors.len());
        if decisions * width as f64 > MOST_NUMBERS {
            let cause = format!(
                "the recordings hold {decisions:.0} decisions of {width} numbers, which is over the limit of {MOST_NUMBERS:e} numbers"
            );
            return Err(Problem::new(&behavior.file, cause).hint("check that `t` is in seconds, or use fewer recordings or a longer `decision_interval`"));
        }
        let observe = |recording: &'a Recording| {
            let mut warnings = Vec::new();
            let players = requirements::players_with_controls(behavior, recording, &mut warnings);
            let follow = |source: &Recording| -> Result<Vec<Self>, Problem> {
                let lives =
                    players.iter().map(|player| Self::lives(behavior, recording, source, player));
                Ok(lives.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
            };
            let mut lives = follow(recording)?;
            for mirror in mirrors {
                let blame = |problem: Problem| {
                    Problem::at(
                        &behavior.file,
                        mirror.line,
                        format!("in this mirror, {}", problem.cause),
                    )
                };
                let reflections = follow(&mirrored(recording, mirror)).map_err(blame)?;
                lives
                    .iter_mut()
                    .zip(reflections)
                    .for_each(|(life, reflection)| life.reflections.push(reflection));
            }
            Ok((lives, warnings))
        };
        let results: Vec<Result<_, Problem>> = recordings.par_iter().map(observe).collect();
        let mut all = Vec::new();
        for result in results {
            let (lives, found) = result?;
            all.extend(lives);
            warnings.extend(found);
        }
        all.sort_by_cached_key(|life: &Self| {
            (life.player.group(), life.recording.header.map, &life.player.name, life.fingerprint())
        });
        Ok(all)
    }

    /// Each player's part in each match, once however many lives it has.
    pub fn traces(lives: &[Self]) -> Vec<(&'a Recording, &'a Player)> {
        let mut seen = FxHashSet::default();
        let firsts = lives.iter().filter(|life| seen.insert(std::ptr::from_ref(life.player)));
        firsts.map(|life| (life.recording, life.player)).collect()
    }

    /// The inputs at one decision.
    pub(super) fn frame(&self, decision: usize) -> &[f32] {
        &self.frames[decision * self.frame_width..][..self.frame_width]
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let numbers = self.frames.iter().chain(self.codes.iter().flatten().flatten());
        numbers.for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    }

    /// `source` is the recording, or its reflection.
    fn lives(
        behavior: &Behavior,
        recording: &'a Recording,
        source: &Recording,
        player: &'a Player,
    ) -> Result<Vec<Self>, Problem> {
        let header = &source.header;
        let level = Level::new(
            header.map,
            header.terrain.clone().unwrap_or(Terrain::Open),
            header.reach.unwrap_or(0.0),
        );
        let (ticks, interval) = (&source.ticks, behavior.interval.0);
        let Some((first, last)) = ticks.first().zip(ticks.last()) else { return Ok(Vec::new()) };
        let mut playback = Playback::new(ticks);
        let mut hands = Hands::new(behavior, source, player.entity);
        let (mut lives, mut observer) = (Vec::<Self>::new(), None);
        let times = (0u32..).map(|decision| first.time.0 + f64::from(decision) * interval);
        // The last tick starts no whole interval.
        for now in times.take_while(|now| now + SLACK * interval < last.time.0) {
            let applied = hands.applied;
            hands.advance(now, SLACK * interval)?;
            let has_respawned = ticks[applied..hands.applied]
                .iter()
                .any(|tick| tick.remove.contains(&player.entity));
            let view = View::of(player.entity, &level, playback.settle(hands.applied - 1));
            if view.is_none() || has_respawned {
                observer = None;
            }
            let Some(view) = view else { continue };
            let observer = observer.get_or_insert_with(|| {
                lives.push(Self::new(behavior, recording, player, Seconds(now)));
                Observer::new(behavior)
            });
            let Some(life) = lives.last_mut() else { continue };
            if let Some((input, value)) = observer.observe(behavior, &view) {
                return Err(requirements::bad_input(behavior, input, value, recording, now));
            }
            life.changes.extend(observer.changes().map(|change| (life.contexts.len(), change)));
            life.contexts.extend(observer.context());
            life.frames.extend(observer.line.frame(0));
            for (index, (output, codes)) in behavior.outputs.iter().zip(&mut life.codes).enumerate()
            {
                codes.push(match &output.label {
                    Some(label) => shown(
                        behavior,
                        output,
                        observer.eval(&label.shown_by, &view),
                        recording,
                        now,
                    )?,
                    None => {
                        let code = hands.over_interval(index, now);
                        observer.set_output(index, output.value(code));
                        Some(code)
                    }
                });
            }
        }
        for life in &mut lives {
            for (output, codes) in behavior.outputs.iter().zip(&mut life.codes) {
                output
                    .label
                    .iter()
                    .for_each(|label| look_ahead(codes, output, label, behavior.interval));
            }
        }
        Ok(lives)
    }

    fn new(
        behavior: &Behavior,
        recording: &'a Recording,
        player: &'a Player,
        start: Seconds,
    ) -> Self {
        Self {
            recording,
            player,
            start,
            contexts: Vec::new(),
            changes: Vec::new(),
            reflections: Vec::new(),
            frames: Vec::new(),
            frame_width: behavior.frame_width,
            codes: vec![Vec::new(); behavior.outputs.len()],
        }
    }
}

/// What a decision's expression shows at one moment, if anything.
fn shown(
    behavior: &Behavior,
    output: &Output,
    value: Value,
    recording: &Recording,
    now: f64,
) -> Result<Option<f32>, Problem> {
    match (&output.encoding, output.code(value)) {
        (Encoding::Flag, _) => Ok(value.is_true().then_some(1.0)),
        (_, None) if matches!(value, Value::Entity(_) | Value::Point(_)) => {
            let cause = format!(
                "at t = {now:.2} in {}, the decision `{}` is shown as {value}",
                recording.name, output.name
            );
            Err(Problem::at(&behavior.file, output.line, cause)
                .hint("`shown_by` must give one of its values, or nothing"))
        }
        (_, code) => Ok(code),
    }
}

/// Labels each moment with what was shown next. If nothing is shown in time, a yes-or-no decision
/// was no, and any other stays unknown.
fn look_ahead(codes: &mut [Option<f32>], output: &Output, label: &Label, interval: Seconds) {
    let horizon = (label.within.0 / interval.0).round() as usize;
    let mut next_shown = None;
    let length = codes.len();
    for (decision, code) in codes.iter_mut().enumerate().rev() {
        next_shown = code.map(|code| (decision, code)).or(next_shown);
        let is_no = output.encoding == Encoding::Flag && decision + horizon < length;
        *code = next_shown
            .filter(|(at, _)| at - decision <= horizon)
            .map(|(_, code)| code)
            .or(is_no.then_some(0.0));
    }
}
