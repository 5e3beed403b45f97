//! The stretches in which players followed a target, and a tracker's replay of them.

use playalike_context::tracker::{slot, tracker_memory};
use playalike_context::{Behavior, TrackerColumns, TrackerPlan};
use playalike_scene::Random;

use crate::contexts::Observation;
use crate::statistics::quantile;

/// A longer stay is cut, so that it can be sampled and held out in parts.
const LONGEST_SECONDS: f64 = 5.0;
/// A shorter one ends before anybody could react.
const SHORTEST_SECONDS: f64 = 0.3;
/// Faster turns than this share of all are taken for glitches.
const HONEST_SHARE: f64 = 0.999;

// The columns of a pursuit's frames. The offsets follow.
const WHEN: usize = 0;
const ERROR: usize = 1;
const LAST: usize = 2;
const OFFSETS: usize = 3;

/// One stretch in which one player had a target.
pub struct Pursuit<'a> {
    pub player: &'a str,
    /// They begin with those that a tracker looks back on.
    frames: Vec<f32>,
    lead_in: usize,
    width: usize,
    delayed_offsets: usize,
    /// What the player did, and what came of it.
    pub played: Vec<Moment>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    pub rate: f32,
    /// After that turn.
    pub error: f32,
}

impl<'a> Pursuit<'a> {
    pub fn all(behavior: &Behavior, plan: &TrackerPlan, lives: &'a [Observation]) -> Vec<Self> {
        let (columns, interval) = (&plan.columns, behavior.interval.0);
        let read = [&[columns.when, columns.error, columns.last][..], &columns.offsets].concat();
        let (lead_in, fastest) = (tracker_memory(interval), fastest_rate(plan, lives));
        let [shortest, longest] =
            [SHORTEST_SECONDS, LONGEST_SECONDS].map(|it| (it / interval).round().max(1.0) as usize);
        let mut all = Vec::new();
        for life in lives {
            let moment = |row: usize| Moment {
                rate: life.frame(row + 1)[columns.last],
                error: life.frame(row + 1)[columns.error],
            };
            let counts = |&row: &usize| {
                let (now, Moment { rate, error }) = (life.frame(row), moment(row));
                // Nobody could follow such a leap: it is another target, or an angle that has wrapped round.
                let leap = (error - now[columns.error] + rate * interval as f32).abs();
                life.rows[row]
                    .is_some_and(|it| behavior.context(it).networks.contains(&plan.network))
                    && life.rows[row + 1].is_some()
                    && [now[columns.when], now[plan.learns_when], life.frame(row + 1)[columns.when]]
                        .iter()
                        .all(|&it| it != 0.0)
                    && leap < fastest * interval as f32
            };
            let rows = Vec::from_iter((0..life.rows.len().saturating_sub(1)).filter(counts));
            let stays =
                rows.chunk_by(|one, next| one + 1 == *next).flat_map(|it| it.chunks(longest));
            all.extend(stays.filter(|stay| stay.len() >= shortest).map(|stay| {
                let rows =
                    (stay[0]..stay[0] + lead_in + stay.len()).map(|it| it.saturating_sub(lead_in));
                Self {
                    player: &life.origin.player.name,
                    frames: rows
                        .flat_map(|row| read.iter().map(move |&it| life.frame(row)[it]))
                        .collect(),
                    lead_in,
                    width: read.len(),
                    delayed_offsets: columns.delayed_offsets,
                    played: stay.iter().map(|&row| moment(row)).collect(),
                }
            }));
        }
        all
    }

    /// `back` may reach before the first moment.
    fn frame(&self, moment: usize, back: usize) -> &[f32] {
        &self.frames[(self.lead_in + moment).saturating_sub(back) * self.width..][..self.width]
    }

    pub fn offsets(&self, moment: usize) -> &[f32] {
        &self.frame(moment, 0)[OFFSETS..]
    }

    /// How fast the target moved in the interval that ended so many decisions before a moment's.
    pub fn target_speed(&self, moment: usize, back: usize, interval: f32) -> f32 {
        let (then, before) = (self.frame(moment, back), self.frame(moment, back + 1));
        let speed = (then[ERROR] - before[ERROR]) / interval + then[LAST];
        if then[WHEN] != 0.0 && before[WHEN] != 0.0 { speed } else { 0.0 }
    }
}

/// Of all these players, with or without a target.
pub fn fastest_rate<'a>(
    plan: &TrackerPlan,
    lives: impl IntoIterator<Item = &'a Observation>,
) -> f32 {
    let rates = lives.into_iter().flat_map(|life| life.codes[plan.output].iter().flatten());
    quantile(rates.map(|rate| rate.abs().into()).collect(), HONEST_SHARE).unwrap_or(0.0) as f32
}

/// By how much a turn of one unit lowers the error. It is read from sudden changes of the rate, which the target's own motion hardly shares.
pub fn response(pursuits: &[&Pursuit<'_>], interval: f32) -> Option<f32> {
    let change = |&[first, second, third]: &[Moment; 3]| {
        [(third.rate - second.rate) * interval, 2.0 * second.error - first.error - third.error]
            .map(f64::from)
    };
    let changes =
        Vec::from_iter(pursuits.iter().flat_map(|it| it.played.array_windows().map(change)));
    let sudden = quantile(changes.iter().map(|[turn, _]| turn.abs()).collect(), 0.9)?;
    let telling = changes.iter().filter(|[turn, _]| turn.abs() > sudden);
    quantile(telling.map(|[turn, fall]| fall / turn).collect(), 0.5).map(|it| it as f32)
}

/// Puts a tracker in the player's place: the target moves as it did, and the error follows from the tracker's own turns.
pub fn replay(
    pursuits: &[&Pursuit<'_>],
    row: &[f32],
    interval: f32,
    mut random: Random,
) -> Vec<Moment> {
    let offsets = (OFFSETS..OFFSETS + row.len() - slot::OFFSETS).collect();
    let delayed_offsets = pursuits.first().map_or(0, |it| it.delayed_offsets);
    let columns = TrackerColumns { when: WHEN, error: ERROR, last: LAST, offsets, delayed_offsets };
    let (mut moments, mut frames, mut tremor) = (Vec::new(), Vec::new(), 0.0);
    for &Pursuit { frames: recorded, lead_in, width, played, .. } in pursuits {
        frames.clone_from(recorded);
        let mut behind = 0.0;
        for (now, played) in (*lead_in..).zip(played) {
            let frame = |back: usize| &frames[(now - back) * width..][..*width];
            let rate = columns.rate(row, interval, frame, &mut tremor, random.unit() as f32);
            behind += (played.rate - rate) * interval;
            let error = played.error + behind;
            moments.push(Moment { rate, error });
            if let Some(next) = frames.get_mut((now + 1) * width..(now + 2) * width) {
                (next[ERROR], next[LAST]) = (error, rate);
            }
        }
    }
    moments
}
