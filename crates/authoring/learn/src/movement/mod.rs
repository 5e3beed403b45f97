//! Trains the network that carries out a tree's moves. It learns each key from the target that the
//! player turned out to use next.

mod attention;
mod follow;
mod forestalled;
mod keys;
mod score;
mod second_thoughts;
mod styles;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use playalike_net::train::{Patterns, Schedule, train};
use playalike_net::{Matrix, Network, Scaling};
use playalike_scene::{Problem, Random, Seconds};
use playalike_tree::MovementStyle;
use playalike_tree::movement::{Ground, MovementModel, MovementNumbers, Senses};

pub use score::score_movement;

use crate::statistics::{quantile, rounded};
use crate::{Learned, Replayed, TraceInfo};
use follow::{Walk, follow};
use keys::{Chords, Keymap};
use styles::Counts;

/// On open ground, a decision more often would only repeat the last.
const SHORTEST_INTERVAL: f64 = 0.1;
const FEWEST_PATTERNS: usize = 600;
/// Beyond this, an even sample of the steps is used.
const MOST_PATTERNS: usize = 150_000;
/// One step in so many is held out, to stop the training by.
const HELD_OUT_ONE_IN: usize = 10;
const HIDDEN_UNITS: usize = 48;
const SCHEDULE: Schedule = Schedule { most_epochs: 200, decay: 0.02, ..Schedule::DEFAULT };

/// What came of the play on one ground.
#[derive(Clone, Copy, Debug)]
pub struct GroundResult {
    pub ground: Ground,
    pub recordings: usize,
    pub with_controls: usize,
    pub shortfall: Option<NoMovement>,
}

/// Why a model moves by the game's routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMovement {
    NoControls,
    TooLittlePlay,
    NoBetterThanConstant,
}

impl NoMovement {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NoControls => "the recordings hold no controls",
            Self::TooLittlePlay => "there is too little play to train a network on",
            Self::NoBetterThanConstant => {
                "a network predicts the keys no better than their shares do"
            }
        }
    }
}

/// What a first pass over one trace finds.
#[derive(Default)]
struct Survey {
    counts: Counts,
    moments: usize,
    /// For each step, in decisions: the longest without progress, and how long its target was shut.
    lost_for: Vec<f64>,
    shut_for: Vec<f64>,
    /// The steps and ticks in which a walker would have had its tree choose again.
    news: Vec<[usize; 2]>,
}

/// The passes over all the traces' decisions.
struct Walks<'a> {
    replayed: &'a Replayed<'a>,
    ground: Ground,
    interval: Seconds,
}

impl Walks<'_> {
    fn map<T: Send>(&self, work: impl Fn(usize, &Walk<'_>) -> T + Sync) -> Result<Vec<T>, Problem> {
        self.replayed.traces.map(|index, trace| {
            let result = &self.replayed.results[index];
            work(index, &Walk::new(trace, result, self.ground, self.interval))
        })
    }

    /// What the keys mean, and what the network gets to see. None if no trace has controls.
    fn first_look(&self, stride: f32) -> Result<Option<(Keymap, Senses)>, Problem> {
        let tallies = Mutex::new((Chords::default(), attention::Tally::default()));
        let have_time_steps = self.map(|_, walk| {
            let (chords, attention) = (Chords::of(&walk.time_steps), attention::Tally::of(walk));
            let mut all = tallies.lock().unwrap_or_else(PoisonError::into_inner);
            // Only a grid's keys are looked up, and elsewhere a mouse makes a new chord on every tick.
            if self.ground == Ground::Grid {
                all.0.merge(chords);
            }
            all.1.merge(attention);
            !walk.time_steps.is_empty()
        })?;
        let (chords, attention) = tallies.into_inner().unwrap_or_else(PoisonError::into_inner);
        let senses = attention.senses(self.replayed.traces, self.ground, stride);
        Ok(have_time_steps.contains(&true).then(|| (chords.keymap(), senses)))
    }
}

impl Replayed<'_> {
    /// Adds learned movement for each ground to what [`Self::fit`] gave, and each persona's movement style.
    pub fn fit_movement(
        &self,
        learned: &mut Learned,
        seed: u64,
    ) -> Result<Vec<GroundResult>, Problem> {
        let (mut results, mut trained) = (Vec::new(), Vec::new());
        for ground in [Ground::Grid, Ground::Open] {
            let on_it = || self.traces.infos().iter().filter(|trace| trace.ground == ground);
            let Some(first) = on_it().find(|trace| trace.has_controls).or(on_it().next()) else {
                continue;
            };
            let count = |counts: fn(&&TraceInfo) -> bool| {
                BTreeSet::from_iter(on_it().filter(counts).map(|trace| trace.origin.recording))
                    .len()
            };
            let shortfall = self
                .fit_on_ground(first, learned, seed)?
                .map(|movement| trained.push(movement))
                .err();
            let (recordings, with_controls) = (count(|_| true), count(|trace| trace.has_controls));
            results.push(GroundResult { ground, recordings, with_controls, shortfall });
        }
        let networks = trained.iter().map(|(_, scaling, network)| (scaling, network));
        learned.weights = MovementModel::encode(networks).filter(|_| !trained.is_empty());
        if let Some(weights_crc32) = learned.weights.as_deref().map(crc32fast::hash) {
            let mut movements = trained
                .into_iter()
                .map(|(movement, ..)| MovementNumbers { weights_crc32, ..movement });
            (learned.numbers.movement, learned.numbers.other_movement) =
                (movements.next(), movements.next());
        }
        Ok(results)
    }

    /// For the ground of this trace, whose speed and interval stand for the others' on it.
    fn fit_on_ground(
        &self,
        first: &TraceInfo,
        learned: &mut Learned,
        seed: u64,
    ) -> Result<Result<(MovementNumbers, Scaling, Network), NoMovement>, Problem> {
        let (traces, ground) = (self.traces.infos(), first.ground);
        let shortest =
            if ground == Ground::Grid { 1.0 / f64::from(first.speed) } else { SHORTEST_INTERVAL };
        let interval = Seconds((first.interval.0.max(shortest) * 1000.0).round() / 1000.0);
        let walks = Walks { replayed: self, ground, interval };
        let Some((keymap, senses)) =
            walks.first_look(rounded(f64::from(first.speed) * interval.0))?
        else {
            return Ok(Err(NoMovement::NoControls));
        };
        let surveys = walks.map(|_, walk| survey(walk, &senses, &keymap))?;
        let styles = styles::styles(traces, &Vec::from_iter(surveys.iter().map(|it| it.counts)));
        let total: usize = surveys.iter().map(|survey| survey.moments).sum();
        let share = MOST_PATTERNS as f64 / total as f64;
        let [mut training, mut held_out] =
            patterns(&walks, &styles, &senses, &keymap, share, seed)?;
        if total < FEWEST_PATTERNS || held_out.inputs.rows() == 0 {
            return Ok(Err(NoMovement::TooLittlePlay));
        }

        let scaling = Scaling::fit(&training.inputs);
        for Patterns { inputs, .. } in [&mut training, &mut held_out] {
            (0..inputs.rows()).for_each(|row| scaling.apply(inputs.row_mut(row)));
        }
        let (head, mut random) = (ground.head(), Random(seed));
        let network = Network::new(&[senses.width(), HIDDEN_UNITS, head.width()], || random.unit());
        let (network, curve) = train(network, &[head], [&training, &held_out], &SCHEDULE);

        let (loss, constant_loss) =
            (curve.held_out[curve.best], constant_loss(&training.targets, &held_out.targets));
        if loss.is_nan() || loss >= constant_loss {
            return Ok(Err(NoMovement::NoBetterThanConstant));
        }
        let patterns = training.inputs.rows();
        drop((training, held_out));

        let longest = |share, of: fn(&Survey) -> &Vec<f64>| {
            let spells = surveys.iter().flat_map(of).copied().filter(|&decisions| decisions > 0.0);
            let seconds = quantile(spells.collect(), share).unwrap_or(0.0) * interval.0;
            Seconds(((seconds).max(1.0) * 10.0).ceil() / 10.0)
        };
        let numbers = MovementNumbers {
            interval,
            lost_after: longest(0.99, |survey| &survey.lost_for),
            longest_wait: longest(0.9, |survey| &survey.shut_for),
            patterns,
            loss: rounded(loss),
            constant_loss: rounded(constant_loss),
            weights_crc32: 0,
            senses,
        };
        let news = Vec::from_iter(surveys.iter().map(|survey| &survey.news[..]));
        self.fit_second_thoughts(&news, &mut learned.numbers.modifiers)?;
        for ((persona, style), trace) in learned.numbers.personas.iter_mut().zip(styles).zip(traces)
        {
            if trace.ground == ground {
                persona.style = style;
            }
        }
        Ok(Ok((numbers, scaling, network)))
    }
}

fn survey(walk: &Walk<'_>, senses: &Senses, keymap: &Keymap) -> Survey {
    let steps = vec![0.0; walk.trace.steps.len()];
    let mut survey = Survey { lost_for: steps.clone(), shut_for: steps, ..Survey::default() };
    follow(walk, senses, keymap, |moment| {
        survey.counts.add(&moment);
        survey.moments += 1;
        survey
            .news
            .extend(moment.is_news.then_some([moment.time_step.step, moment.time_step.tick]));
        survey.lost_for[moment.time_step.step] =
            survey.lost_for[moment.time_step.step].max(moment.recent.since_progress.into());
        survey.shut_for[moment.time_step.step] +=
            f64::from(moment.goal.is_some_and(|goal| goal.is_shut));
    });
    survey
}

/// Those to train on and those that are held out, from a `share` of the steps.
fn patterns(
    walks: &Walks<'_>,
    styles: &[MovementStyle],
    senses: &Senses,
    keymap: &Keymap,
    share: f64,
    seed: u64,
) -> Result<[Patterns; 2], Problem> {
    let (head, width) = (senses.ground.head(), senses.width());
    // Each row is the inputs, and then the index of the move.
    let rows = walks.map(|index, walk| {
        let (mut rows, mut inputs) = ([Vec::new(), Vec::new()], Vec::new());
        let offset = Random(seed).fork(index as u64).below(HELD_OUT_ONE_IN);
        follow(walk, senses, keymap, |moment| {
            let world = (&moment.view, &walks.replayed.tree.settings);
            senses.read(world, moment.goal.as_ref(), moment.recent, &styles[index], &mut inputs);
            if Random(seed).fork(index as u64).fork(moment.time_step.step as u64).unit() < share {
                let choice =
                    senses.ground.move_choices().position(|choice| choice == moment.choice);
                let side =
                    &mut rows[usize::from(moment.time_step.step % HELD_OUT_ONE_IN == offset)];
                side.extend(inputs.iter().copied().chain([choice.unwrap_or(0) as f32]));
            }
        });
        rows.map(Vec::into_boxed_slice)
    })?;
    Ok([0, 1].map(|side| {
        let mut rows: Vec<&[f32]> =
            rows.iter().flat_map(|rows| rows[side].chunks_exact(width + 1)).collect();
        let mut random = Random(seed);
        (1..rows.len()).for_each(|last| rows.swap(last, random.below(last + 1)));
        Patterns {
            inputs: Matrix::from_fn(rows.len(), width, |row, column| rows[row][column]),
            targets: Matrix::from_fn(rows.len(), head.width(), |row, column| {
                f32::from(rows[row][width] == column as f32)
            }),
        }
    }))
}

/// The cross-entropy on `held_out` of making each move as often as in `training`.
fn constant_loss(training: &Matrix, held_out: &Matrix) -> f64 {
    let share = |targets: &Matrix, column: usize| {
        let times: f64 = (0..targets.rows()).map(|row| f64::from(targets.row(row)[column])).sum();
        times / targets.rows() as f64
    };
    (0..training.columns())
        .map(|column| -share(held_out, column) * libm::log(share(training, column).max(1e-5)))
        .sum()
}
