//! A linear model of how each gap between agents and people responds to the dials.
//!
//! A trial of a few matches is mostly luck, and so is its loss. But each gap's luck averages out
//! over all the trials, if it is fitted before it is squared.

use std::collections::BTreeMap;

use playalike_judge::{Lead, LeadKind};

/// The weights in the loss of each kind's mean squared gap. Winning is what players notice first.
const SHARES: f64 = 1.5;
const OUTCOMES: f64 = 0.75;
const TIMING: f64 = 0.15;
const STYLE: f64 = 0.15;
/// Of the factors' squared logarithms, added up.
const DRIFT: f64 = 0.005;

/// The mean squared gap of each kind, weighted, and the drift of these logarithms of factors.
pub fn loss(leads: impl Iterator<Item = (LeadKind, f64)>, logs: &[f64]) -> f64 {
    let mut sums = [(0.0, 0.0); 4];
    for (kind, lead) in leads {
        let (gap, (sum, count)) = (lead.abs(), &mut sums[kind as usize]);
        // Beyond one deviation it grows in a line, so that one hopeless map does not decide all.
        *sum += if gap < 1.0 { gap * gap } else { 2.0 * gap - 1.0 };
        *count += 1.0;
    }
    let weighted = sums.iter().zip([SHARES, OUTCOMES, TIMING, STYLE]);
    let gaps: f64 =
        weighted.map(|(&(sum, count), weight)| weight * sum / f64::max(count, 1.0)).sum();
    gaps + DRIFT * logs.iter().map(|log| log * log).sum::<f64>()
}

/// The steps of each dial in each pair of trials: rows of a Hadamard matrix, so that each dial's
/// effect can be told from the others'. One trial of a pair takes the step, and the other its opposite.
pub fn design(dials: usize, step: f64) -> Vec<Vec<f64>> {
    let sign = |row: usize, dial: usize| {
        if (row & dial).count_ones().is_multiple_of(2) { step } else { -step }
    };
    (0..dials.next_power_of_two())
        .map(|row| (0..dials).map(|dial| sign(row, dial)).collect())
        .collect()
}

#[derive(Default)]
pub struct Response(BTreeMap<(LeadKind, String), Sums>);

/// Over the pairs of trials that measured one gap.
#[derive(Default)]
struct Sums {
    weight: f64,
    /// Of the gap, and of each dial's logarithm.
    gap: f64,
    logs: Vec<f64>,
    /// For each dial: of its step times the gap's change, and of its squared step.
    slopes: Vec<[f64; 2]>,
}

impl Response {
    /// Adds a pair of trials, which played the same seeds at `center` plus and minus `steps`.
    pub fn add(&mut self, center: &[f64], steps: &[f64], [ahead, behind]: [&[Lead]; 2]) {
        for lead in ahead {
            let Some(other) = behind.iter().find(|it| it.name == lead.name) else { continue };
            let sums = self.0.entry((lead.kind, lead.name.clone())).or_default();
            sums.logs.resize(center.len(), 0.0);
            sums.slopes.resize(center.len(), [0.0; 2]);
            sums.weight += 1.0;
            sums.gap += (lead.size + other.size) / 2.0;
            for (dial, step) in steps.iter().enumerate() {
                sums.logs[dial] += center[dial];
                sums.slopes[dial][0] += step * (lead.size - other.size) / 2.0;
                sums.slopes[dial][1] += step * step;
            }
        }
    }

    /// Keeps the slopes, but lets what was measured further away count less for the gaps' levels.
    pub fn fade(&mut self, share: f64) {
        for sums in self.0.values_mut() {
            (sums.weight, sums.gap) = (sums.weight * share, sums.gap * share);
            sums.logs.iter_mut().for_each(|log| *log *= share);
        }
    }

    /// The loss that it expects of these logarithms of factors.
    pub fn loss(&self, logs: &[f64]) -> f64 {
        let expected = self.0.iter().map(|(&(kind, _), sums)| {
            let each = logs.iter().zip(&sums.logs).zip(&sums.slopes);
            let changes =
                each.map(|((log, sum), [rise, run])| (log - sum / sums.weight) * rise / run);
            (kind, sums.gap / sums.weight + changes.sum::<f64>())
        });
        loss(expected, logs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_which_of_several_dials_closes_a_gap() {
        let gap = |logs: &[f64]| {
            vec![Lead { name: "won".into(), kind: LeadKind::Share, size: logs[1] - 0.5 }]
        };
        let mut response = Response::default();
        for steps in design(3, 0.4) {
            let opposite = Vec::from_iter(steps.iter().map(|step| -step));
            response.add(&[0.0; 3], &steps, [&gap(&steps), &gap(&opposite)]);
        }
        assert!((response.loss(&[0.0; 3]) - SHARES * 0.25).abs() < 1e-9);
        assert!((response.loss(&[1.0, 0.5, 0.0]) - DRIFT * 1.25).abs() < 1e-9);
    }
}
