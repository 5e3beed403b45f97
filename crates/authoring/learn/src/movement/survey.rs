//! One pass over the recordings, for all that a sketch of contexts needs to know of a game.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::recording::{Playback, Recording, RecordingSource};
use playalike_scene::{Attributes, Entity, EntityId, Point, Problem, Symbol, Value};
use playalike_tree::movement::Ground;

use crate::contexts::track;
use crate::physics::physics;
use crate::statistics::quantile;

/// More make an attribute a name or an id, and a control no key.
pub const MOST_WORDS: usize = 16;
/// A larger one is a time stamp or an id.
const LARGEST_NUMBER: f64 = 1e9;
/// An action may come of a button that was pressed up to so many seconds before it.
const AFTERMATH: f64 = 0.25;
/// A direction within so many degrees of an axis or a diagonal lies on it.
const ON_LINE: f32 = 3.0;

#[derive(Default)]
pub struct Survey {
    pub maps: BTreeSet<Symbol>,
    pub has_walls: bool,
    /// One for each recording.
    speeds: Vec<f64>,
    reaches: Vec<f64>,
    /// One for each player: the usual seconds from one position to the next.
    samplings: Vec<f64>,
    /// Ticks on which a player moved; those along an axis; and those along a diagonal.
    pub steps: [usize; 3],
    /// Those on which they faced another way than they went.
    pub steps_askew: usize,
    pub has_facing: bool,
    pub controls: BTreeMap<Symbol, Values>,
    pub levels: BTreeMap<(Symbol, Level), LevelUse>,
    pub verbs: BTreeMap<Symbol, VerbUse>,
    /// How often an entity of each kind, besides the player, changed its place; and how many appeared.
    pub kinds: BTreeMap<Symbol, [usize; 2]>,
    pub own_attributes: Facts,
    pub target_kinds: BTreeSet<Symbol>,
    pub target_attributes: Facts,
    pub player_kinds: BTreeSet<Symbol>,
}

pub type Facts = BTreeMap<Symbol, Values>;

/// What an attribute or a control has held.
#[derive(Clone, Default)]
pub struct Values {
    pub words: BTreeSet<Symbol>,
    /// The lowest and the highest.
    pub range: Option<[f64; 2]>,
    /// Whether any number was another than -1, 0 and 1.
    pub is_analog: bool,
    pub has_numbers: bool,
    /// The first few whole numbers, and whether there was any other number.
    pub wholes: BTreeSet<i64>,
    pub has_fractions: bool,
    /// Whether it held what no network can take: a point, an entity or a huge number.
    pub is_unfit: bool,
}

/// A control's value, without its size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Positive,
    Negative,
    Word(Symbol),
}

#[derive(Clone, Copy, Default)]
pub struct LevelUse {
    /// Ticks on which it was held; those on which the player moved; and those with an action.
    pub held: usize,
    pub moving: usize,
    pub acting: usize,
    pub presses: usize,
    /// Along each axis: how much more often the player went up it than down it.
    pub heading: Point,
}

#[derive(Clone, Default)]
pub struct VerbUse {
    pub times: usize,
    /// How often the player moved on that tick, and how often the action took time.
    pub moving: usize,
    pub lasting: usize,
    /// How often each control had just been pressed.
    pub after_press: BTreeMap<Symbol, usize>,
}

impl Values {
    fn add(&mut self, value: Value) {
        if let Some(word) = value.symbol().filter(|_| self.words.len() <= MOST_WORDS) {
            self.words.insert(word);
        } else if let Some(number) = value.number().filter(|it| it.abs() < LARGEST_NUMBER) {
            let [low, high] = self.range.unwrap_or([number; 2]);
            self.range = Some([low.min(number), high.max(number)]);
            self.is_analog |= number != 0.0 && number.abs() != 1.0;
            self.has_numbers |= matches!(value, Value::Number(_));
            self.has_fractions |= number.fract() != 0.0;
            self.wholes.extend((self.wholes.len() <= MOST_WORDS).then_some(number as i64));
        } else {
            self.is_unfit |= !matches!(value, Value::Nothing | Value::Symbol(_));
        }
    }
}

impl Level {
    fn of(value: Value) -> Option<Self> {
        match (value.symbol(), value.number()) {
            (Some(word), _) => Some(Self::Word(word)),
            (_, Some(number)) if number > 0.0 => Some(Self::Positive),
            (_, number) => number.filter(|&it| it < 0.0).map(|_| Self::Negative),
        }
    }
}

fn note(facts: &mut Facts, values: &Attributes) {
    values.iter().for_each(|(name, value)| facts.entry(name).or_default().add(value));
}

impl Survey {
    /// Of the recordings on this ground, or of all.
    pub fn of(recordings: &dyn RecordingSource, ground: Option<Ground>) -> Result<Self, Problem> {
        let mut survey = Self::default();
        recordings.in_batches(&mut |batch| {
            let is_wanted = |it: &&Recording| {
                ground.is_none_or(|wanted| {
                    it.header.terrain.as_ref().map_or(Ground::Open, Ground::of) == wanted
                })
            };
            batch.iter().filter(is_wanted).for_each(|recording| survey.add(recording));
            Ok(())
        })?;
        Ok(survey)
    }

    /// The players' top speed, their reach, and the seconds from one of their positions to the next.
    pub fn scales(&self) -> [f64; 3] {
        [&self.speeds, &self.reaches, &self.samplings]
            .map(|all| quantile(all.clone(), 0.5).filter(|it| it.is_normal()).unwrap_or(1.0))
    }

    fn add(&mut self, recording: &Recording) {
        let (level, speed) = physics(recording, &mut Vec::new());
        self.maps.insert(level.map);
        self.has_walls |= level.terrain != playalike_scene::Terrain::Open;
        self.speeds.push(speed.into());
        self.reaches.push(level.reach.into());
        let players = Vec::from_iter(recording.header.players.iter().map(|it| it.entity));
        players.iter().for_each(|&player| self.follow(recording, player));
        let mut playback = Playback::new(&recording.ticks);
        for (index, tick) in recording.ticks.iter().enumerate() {
            let scene = playback.settle(index);
            for (change, entity) in tick.set.iter().filter_map(|it| Some((it, scene.get(it.id)?))) {
                if players.contains(&change.id) {
                    note(&mut self.own_attributes, &change.attributes.iter().collect());
                    self.player_kinds.insert(entity.kind());
                    self.has_facing |= change.facing.is_some_and(|it| it.0 != 0.0);
                }
                if players != [change.id] && (change.position.is_some() || change.kind.is_some()) {
                    self.kinds.entry(entity.kind()).or_default()
                        [usize::from(change.kind.is_some())] += 1;
                }
            }
            let own = tick.actions.iter().filter(|action| players.contains(&action.actor));
            own.filter_map(|action| scene.get(action.target?)).for_each(|it| self.add_target(it));
            // A target's state while it is waited for shows only before the action.
            for change in tick.set.iter().filter(|it| !it.attributes.is_empty()) {
                if scene.get(change.id).is_some_and(|it| self.target_kinds.contains(&it.kind())) {
                    note(&mut self.target_attributes, &change.attributes.iter().collect());
                }
            }
        }
    }

    fn add_target(&mut self, target: &Entity) {
        self.target_kinds.insert(target.kind());
        note(&mut self.target_attributes, &target.attributes);
    }

    fn follow(&mut self, recording: &Recording, player: EntityId) {
        let (poses, mut held) = (track(recording, player), Attributes::default());
        let (mut pressed_at, mut moved_at) = (BTreeMap::new(), Vec::new());
        for (index, tick) in recording.ticks.iter().enumerate() {
            for (name, value) in
                tick.controls.iter().filter(|it| it.actor == player).flat_map(|it| it.values.iter())
            {
                let values = self.controls.entry(name).or_default();
                values.add(value);
                let (before, now) = (Level::of(held.set(name, value)), Level::of(value));
                if let Some(level) =
                    now.filter(|_| now != before && values.words.len() <= MOST_WORDS)
                {
                    self.levels.entry((name, level)).or_default().presses += 1;
                    pressed_at.insert(name, tick.time.0);
                }
            }
            let poses = poses[index].zip(poses.get(index + 1).copied().flatten());
            let step = poses.filter(|(from, to)| from.position != to.position);
            let direction = step.map(|(from, to)| from.position.direction(to.position));
            if let Some((direction, (_, to))) = direction.zip(step) {
                let off = |angle: f32| libm::remainderf(direction.0 - angle, 90.0).abs() < ON_LINE;
                self.steps = [0, 1, 2]
                    .map(|it| self.steps[it] + usize::from([true, off(0.0), off(45.0)][it]));
                self.steps_askew += usize::from(to.facing.turn_from(direction).0.abs() > 50.0);
                moved_at.push(tick.time.0);
            }
            let own = || tick.actions.iter().filter(|action| action.actor == player);
            for action in own().filter(|action| action.target.is_some()) {
                let usage = self.verbs.entry(action.verb).or_default();
                usage.times += 1;
                usage.moving += usize::from(step.is_some());
                usage.lasting += usize::from(action.end.is_some_and(|end| end > tick.time));
                let recent = pressed_at.iter().filter(|&(_, &at)| tick.time.0 - at <= AFTERMATH);
                recent.for_each(|(&name, _)| *usage.after_press.entry(name).or_default() += 1);
            }
            for (name, value) in held.iter() {
                let Some(usage) = Level::of(value).and_then(|it| self.levels.get_mut(&(name, it)))
                else {
                    continue;
                };
                usage.held += 1;
                usage.moving += usize::from(step.is_some());
                usage.acting += usize::from(own().next().is_some());
                let sign = |part: f32| if part.abs() < 0.1 { 0.0 } else { part.signum() };
                let Point { x, y, .. } = direction.map(|it| it.unit_vector()).unwrap_or_default();
                usage.heading = usage.heading + Point::new(sign(x), sign(y));
            }
        }
        let gaps = moved_at.windows(2).map(|pair| pair[1] - pair[0]);
        self.samplings.extend(quantile(gaps.collect(), 0.1));
    }
}
