//! How likely a list of branches makes what players did.
//!
//! A player goes down the list, and takes each open branch with a chance of its own, and each closed
//! one with a smaller chance. Those are the rates that Suppress and IgnoreCondition will later learn.
//! The target is found in the same way, going down the candidates.

use std::sync::Arc;

use super::branch::{Access, Branch, Pick};
use crate::data::{FOLDS, Table, steady_sum};

/// In nats, for an action that no branch could do.
const UNEXPLAINED: f64 = 8.0;
/// For one at which the tree as written would stand idle, though the rules allow something.
const IDLE: f64 = 2.0;

/// A Filter that players defy more often would serve only to set their targets apart.
const MOST_REJECTED: f64 = 0.2;

/// How often something did not happen, and how often it did.
type Trials = [f32; 2];

/// What became of one branch.
#[derive(Clone, Copy, Default)]
pub struct Tally([Trials; 9]);

const OPEN: usize = 0;
const CLOSED: usize = 1;
/// Taking a rejected candidate, where there was an accepted one.
const REJECTED: usize = 2;
/// Taking the first candidate, the second and any later one: of the accepted, then of the rejected.
const RANKS: [usize; 2] = [FIRST, 6];
const FIRST: usize = 3;

impl Tally {
    #[inline]
    pub fn add_chance(&mut self, access: Access, is_taken: bool, weight: f32) {
        self.0[if access == Access::Open { OPEN } else { CLOSED }][usize::from(is_taken)] += weight;
    }

    #[inline]
    pub fn add_pick(&mut self, Pick { is_accepted, had_both, rank, is_last }: Pick, weight: f32) {
        if had_both {
            self.0[REJECTED][usize::from(!is_accepted)] += weight;
        }
        let (ranks, rank) =
            (&mut self.0[RANKS[usize::from(!is_accepted)]..][..3], usize::from(rank));
        for (place, trials) in ranks.iter_mut().enumerate().take(rank) {
            trials[0] += weight * if place == 2 { (rank - 2) as f32 } else { 1.0 };
        }
        if !is_last {
            ranks[rank.min(2)][1] += weight;
        }
    }

    /// Of these trials, at the rates of those in `fitted`.
    pub fn log_likelihood(&self, fitted: &Self) -> f64 {
        let each =
            self.0.iter().zip(&fitted.0).enumerate().filter(|(_, (own, _))| **own != [0.0; 2]);
        let of_trials = |(index, (&[misses, hits], &[no, yes])): (usize, (&Trials, &Trials))| {
            let rate = f64::from((yes + 0.5) / (no + yes + 1.0));
            // The tree as written must do the likelier thing, or its order would mean nothing.
            let rate = match index {
                OPEN | FIRST => rate.max(0.5),
                CLOSED => rate.min(0.5),
                REJECTED => rate.min(MOST_REJECTED),
                _ => rate,
            };
            f64::from(hits) * libm::log(rate) + f64::from(misses) * libm::log(1.0 - rate)
        };
        each.map(of_trials).sum()
    }

    fn plus(mut self, other: &Self, factor: f32) -> Self {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(own, other)| *own += factor * other);
        self
    }
}

/// The place of the branch that accounts for the player's action: the first that would, or else could.
#[inline]
pub fn explaining(list: &[Arc<Branch>], row: usize) -> Option<usize> {
    let mut best = None;
    for (place, branch) in list.iter().enumerate() {
        match branch.standings[row].pick {
            Some(pick) if pick.is_accepted => return Some(place),
            Some(_) => best = Some(place),
            None => {}
        }
    }
    best
}

/// The log likelihood of each fold, at the rates of the others.
#[derive(Clone, Copy, Debug)]
pub struct HeldOut([f64; FOLDS]);

impl HeldOut {
    pub fn of(list: &[Arc<Branch>], table: &Table) -> Self {
        let (mut tallies, mut folds) = (vec![[Tally::default(); FOLDS]; list.len()], [0.0; FOLDS]);
        for (row, fold) in table.rows.iter().map(|row| row.fold).enumerate() {
            let Some(taken) = explaining(list, row) else {
                folds[fold] -= UNEXPLAINED;
                continue;
            };
            let (mut most_open, mut is_last) = (Access::Impossible, true);
            for (place, branch) in list.iter().enumerate() {
                let access = branch.standings[row].access;
                if access != Access::Impossible {
                    most_open = most_open.max(access);
                    is_last &= place <= taken;
                    if place < taken {
                        tallies[place][fold].add_chance(access, false, 1.0);
                    }
                }
            }
            let (standing, tally) = (list[taken].standings[row], &mut tallies[taken][fold]);
            // The last branch that is possible has to be taken.
            if !is_last {
                tally.add_chance(standing.access, true, 1.0);
            }
            standing.pick.into_iter().for_each(|pick| tally.add_pick(pick, 1.0));
            folds[fold] -= if most_open == Access::ClosedByClause { IDLE } else { 0.0 };
        }
        for own in &tallies {
            let all = own.iter().fold(Tally::default(), |sum, it| sum.plus(it, 1.0));
            folds
                .iter_mut()
                .zip(own)
                .for_each(|(fold, it)| *fold += it.log_likelihood(&all.plus(it, -1.0)));
        }
        Self(folds)
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn gain_on(&self, other: &Self) -> f64 {
        steady_sum(std::array::from_fn(|fold| self.0[fold] - other.0[fold]))
    }
}
