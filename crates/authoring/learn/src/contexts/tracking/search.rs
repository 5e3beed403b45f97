//! CMA-ES over a tracker's numbers, each of which it sees as a share of its range.

use genoxide::prelude::{Algorithm, Cmaes, Fitness, Real};
use playalike_context::tracker::{LONGEST_REACTION, slot};
use playalike_scene::Random;
use rayon::prelude::*;

use super::pursuit::{Pursuit, replay};
use super::statistics::Scales;
use crate::statistics::rounded;

const GENERATIONS: usize = 120;
/// Seconds. Nobody reacts sooner, though one who foresees the target's motion may seem to.
const SHORTEST_REACTION: f32 = 0.1;
const LONGEST_LEAD: f32 = 0.8;
const LONGEST_PERSISTENCE: f32 = 0.5;
/// In the players' mean rates, and in their median errors for an offset of the usual size.
const MOST_NOISE: f32 = 2.0;
const MOST_OFFSET: f32 = 2.0;
/// With so many seconds of their own, a player's play and the crowd's numbers count alike (partial pooling).
const PRIOR_SECONDS: f64 = 3.0;
/// The crowd leans this much less on the middle of each range, which settles what its play leaves open.
const CROWD_PRIOR: f64 = 0.05;
/// Little play is replayed several times, so that the luck of the noise is not fitted.
const FEWEST_REPLAYED: usize = 600;

pub struct Search {
    scales: Scales,
    interval: f32,
    seed: u64,
}

impl Search {
    pub fn new(crowd: &[&Pursuit<'_>], offsets: usize, interval: f32, seed: u64) -> Self {
        Self { scales: Scales::of(crowd, offsets, interval), interval, seed }
    }

    pub fn row(&self, shares: &[f64], fastest: f32) -> Vec<f32> {
        let Scales { error, rate, ref offsets, .. } = self.scales;
        let share = |index: usize| shares[index].clamp(0.0, 1.0) as f32;
        let mut row = vec![0.0; slot::OFFSETS];
        row[slot::DELAY] = SHORTEST_REACTION + share(0) * (LONGEST_REACTION - SHORTEST_REACTION);
        row[slot::GAIN] = share(1) * share(1) / self.interval.max(0.05);
        row[slot::LEAD] = share(2) * LONGEST_LEAD;
        row[slot::NOISE] = share(3) * MOST_NOISE * rate;
        row[slot::PERSISTENCE] = share(4) * LONGEST_PERSISTENCE;
        let weight = |(index, size)| (2.0 * share(index) - 1.0) * MOST_OFFSET * error / size;
        row.extend((5..).zip(offsets).map(weight));
        row.iter_mut().for_each(|number| *number = rounded((*number).into()));
        row[slot::FASTEST] = fastest;
        row
    }

    /// A player's numbers lean on the `crowd`'s.
    pub fn best(&self, pursuits: &[&Pursuit<'_>], fastest: f32, crowd: Option<&[f64]>) -> Vec<f64> {
        let count = super::decisions(pursuits);
        let (seconds, pursuits) = (
            count as f64 * f64::from(self.interval),
            pursuits.repeat(FEWEST_REPLAYED.div_ceil(count)),
        );
        let played = Vec::from_iter(pursuits.iter().flat_map(|it| it.played.iter().copied()));
        let wanted = self.scales.statistics(&pursuits, &played);
        let start = crowd.map_or(vec![0.5; 5 + self.scales.offsets.len()], <[f64]>::to_vec);
        let loss = |shares: &[f64]| {
            let moments =
                replay(&pursuits, &self.row(shares, fastest), self.interval, Random(self.seed));
            let got = self.scales.statistics(&pursuits, &moments);
            let misfit: f32 =
                got.iter().zip(&wanted).map(|(got, wanted)| (got - wanted) * (got - wanted)).sum();
            let straying: f64 =
                shares.iter().zip(&start).map(|(own, usual)| (own - usual) * (own - usual)).sum();
            f64::from(misfit)
                + straying * PRIOR_SECONDS / seconds
                    * if crowd.is_some() { 1.0 } else { CROWD_PRIOR }
        };
        // It fails only on a loss that is no number, and the start then stands.
        minimize(&loss, &start, self.seed).unwrap_or(start.clone())
    }
}

fn minimize(
    loss: &(dyn Fn(&[f64]) -> f64 + Sync),
    start: &[f64],
    seed: u64,
) -> Result<Vec<f64>, genoxide::Error> {
    let builder = Cmaes::builder(Real::uniform(start.len(), 0.0..=1.0)?);
    let mut strategy =
        builder.initial_mean(start.iter().copied().collect()).minimize().seed(seed).build()?;
    for _ in 0..GENERATIONS {
        let candidates = Vec::from_iter(strategy.ask().iter().map(|it| it.to_vec()));
        strategy
            .tell(&candidates.par_iter().map(|it| Fitness::new(loss(it))).collect::<Vec<_>>())?;
    }
    Ok(strategy.mean().iter().map(|share| share.clamp(0.0, 1.0)).collect())
}
