//! How finely recordings write their numbers.
//!
//! A log with two decimals makes a straight walk wobble in course and speed. That says nothing of
//! the player, so the finer recordings are rounded as the coarser are, and both sides wobble alike.
//! Where the sides are written alike, nothing is rounded and nothing is lost.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::recording::Recording;
use playalike_scene::{Degrees, EntityId, Point, Seconds, Symbol, Value};
use rayon::prelude::*;

/// Fewer changes may be multiples of a step by chance.
const FEWEST_CHANGES: usize = 30;
/// The first so many changes tell as much as all.
const MOST_CHANGES: usize = 4000;
/// Of a step. It forgives the error of single precision.
const TOLERANCE: f64 = 0.1;
/// The share of changes that must be whole steps. An angle that wraps around may not be.
const MOSTLY: f64 = 0.9;
/// The share of a side's recordings that must have a step, for it to count as that side's.
const COMMON: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Time,
    Position,
    Facing,
    Control(Symbol),
}

impl Quantity {
    /// What logs round it to, the coarsest first. Anything coarser is how the player plays.
    fn steps(self) -> &'static [f64] {
        const RADIAN: f64 = 180.0 / std::f64::consts::PI;
        match self {
            Self::Time => &[0.01, 0.001],
            Self::Position => &[1.0, 0.1, 0.01, 0.001],
            Self::Facing => &[0.1 * RADIAN, 360.0 / 256.0, 1.0, 0.01 * RADIAN, 0.1],
            Self::Control(_) => &[0.01, 1.0 / 127.0, 0.001],
        }
    }
}

/// How each quantity of a recording's players changes, from one value to the next.
#[derive(Default)]
struct Changes(BTreeMap<Quantity, Vec<f64>>);

impl Changes {
    fn of(recording: &Recording) -> Self {
        let players = BTreeSet::from_iter(recording.header.players.iter().map(|it| it.entity));
        let (mut changes, mut latest) = (Self::default(), BTreeMap::new());
        let mut note = |quantity, player: EntityId, axis: u8, value: f64| {
            let all = changes.0.entry(quantity).or_default();
            if all.len() < MOST_CHANGES && players.contains(&player) {
                let before = latest.insert((quantity, player, axis), value);
                all.extend(before.map(|before| (value - before).abs()));
            }
        };
        for tick in &recording.ticks {
            for change in &tick.set {
                if let Some(Point { x, y, .. }) = change.position {
                    note(Quantity::Position, change.id, 0, x.into());
                    note(Quantity::Position, change.id, 1, y.into());
                }
                if let Some(Degrees(facing)) = change.facing {
                    note(Quantity::Facing, change.id, 0, facing.into());
                }
            }
            for controls in &tick.controls {
                for (name, value) in controls.values.iter() {
                    if let Value::Number(number) = value {
                        note(Quantity::Control(name), controls.actor, 0, number);
                    }
                }
            }
        }
        changes.0.insert(Quantity::Time, recording.gaps().take(MOST_CHANGES).collect());
        changes
    }

    /// The coarsest step that the quantity was rounded to. Two changes must differ by just that
    /// step, or a steady 0.4 a tick would pass for one decimal.
    fn step(&self, quantity: Quantity) -> Option<f64> {
        let changes = self.0.get(&quantity)?;
        let is_rounded_to = |&step: &f64| {
            let counts =
                BTreeSet::from_iter(changes.iter().filter_map(|&it| whole_steps(it, step)));
            self.fit(quantity, step) && counts.iter().any(|count| counts.contains(&(count + 1)))
        };
        let is_enough = changes.iter().filter(|&&change| change > 0.0).count() >= FEWEST_CHANGES;
        quantity.steps().iter().copied().filter(|_| is_enough).find(is_rounded_to)
    }

    /// Whether the quantity changes by whole steps.
    fn fit(&self, quantity: Quantity, step: f64) -> bool {
        let changes = || self.0.get(&quantity).into_iter().flatten().filter(|&&it| it > 0.0);
        let whole = changes().filter(|&&change| whole_steps(change, step) > Some(0));
        whole.count() as f64 >= MOSTLY * changes().count() as f64
    }
}

fn whole_steps(change: f64, step: f64) -> Option<u64> {
    let steps = change / step;
    ((steps - steps.round()).abs() < TOLERANCE).then(|| u64::from(steps.round() as u32))
}

/// Whether any player turns. A log without facings reads as one in which nobody does.
fn shows_facing(recording: &&Recording) -> bool {
    let turns = Changes::of(recording).0.remove(&Quantity::Facing);
    turns.into_iter().flatten().any(|turn| turn > 0.0)
}

pub struct Precision {
    /// Of each quantity that is rounded.
    steps: BTreeMap<Quantity, f64>,
    keeps_facing: bool,
}

impl Precision {
    /// The sides are the people's, then the agents'.
    pub fn coarsest(sides: [&[&Recording]; 2]) -> Self {
        let steps_in = |recording: &&Recording| {
            let changes = Changes::of(recording);
            Vec::from_iter(changes.0.keys().filter_map(|&it| Some((it, changes.step(it)?))))
        };
        let mut coarsest = BTreeMap::new();
        for recordings in sides {
            let mut found: Vec<_> = recordings.par_iter().flat_map_iter(steps_in).collect();
            found.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
            for same in found.chunk_by(PartialEq::eq) {
                let (quantity, step) = same[0];
                if same.len() as f64 >= COMMON * recordings.len() as f64 {
                    let known = coarsest.entry(quantity).or_insert(step);
                    *known = step.max(*known);
                }
            }
        }
        // Agents who never turn, beside people who do, are a finding.
        Self { steps: coarsest, keeps_facing: sides[0].iter().any(shows_facing) }
    }

    /// Only those that are written more finely are copied.
    pub fn round<'a>(&self, recordings: &[&'a Recording]) -> Vec<Cow<'a, Recording>> {
        let rounded = |&recording: &&'a Recording| {
            let (changes, mut steps) = (Changes::of(recording), self.steps.clone());
            steps.retain(|&quantity, &mut step| !changes.fit(quantity, step));
            match steps.is_empty() && (self.keeps_facing || !shows_facing(&recording)) {
                true => Cow::Borrowed(recording),
                false => Cow::Owned(Self { steps, ..*self }.applied(recording.clone())),
            }
        };
        recordings.par_iter().map(rounded).collect()
    }

    fn applied(&self, mut recording: Recording) -> Recording {
        let round = |quantity, value: f64| {
            self.steps.get(&quantity).map_or(value, |step| (value / step).round() * step)
        };
        let axis = |value: f32| round(Quantity::Position, value.into()) as f32;
        let angle = |Degrees(value)| Degrees(round(Quantity::Facing, value.into()) as f32);
        for tick in &mut recording.ticks {
            tick.time = Seconds(round(Quantity::Time, tick.time.0));
            tick.set.edit(|change| {
                let point = |Point { x, y, z }| Point { x: axis(x), y: axis(y), z: axis(z) };
                change.position = change.position.map(point);
                change.facing = change.facing.map(angle).filter(|_| self.keeps_facing);
            });
            for controls in &mut tick.controls {
                let control = |(name, value)| match value {
                    Value::Number(it) => (name, Value::Number(round(Quantity::Control(name), it))),
                    _ => (name, value),
                };
                controls.values = controls.values.iter().map(control).collect();
            }
        }
        recording
    }
}
