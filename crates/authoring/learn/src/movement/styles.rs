//! How each player's key presses differ from the crowd's.

use std::collections::BTreeMap;

use playalike_tree::MovementStyle;
use playalike_tree::movement::{Effect, MoveChoice};

use super::follow::Moment;
use crate::TraceInfo;
use crate::pooling::{Evidence, crowd_and_players, crowds};
use crate::statistics::rounded;

/// For each of [`MovementStyle::NAMES`]: the times, and the opportunities.
#[derive(Clone, Copy, Default)]
pub struct Counts([[f64; 2]; MovementStyle::COUNT]);

impl Counts {
    pub fn add(&mut self, moment: &Moment<'_>) {
        let (recent, choice) = (&*moment.recent, moment.choice);
        let is_open = moment.goal.is_some_and(|goal| !goal.is_shut);
        let is_there = moment.goal.is_some_and(|goal| goal.is_in_range);
        let (last, presses) = (recent.effect(0), choice != MoveChoice::Stay);
        let walks = presses && choice != MoveChoice::Use;
        let is_on_the_way = is_open && !is_there;
        let opportunities: [(bool, bool); MovementStyle::COUNT] = [
            (is_on_the_way && matches!(last, Effect::Moved | Effect::Turned), presses),
            (is_open && recent.since_key == 1, presses),
            (is_open && (2..5).contains(&recent.since_key), presses),
            (is_open && recent.since_key >= 5, presses),
            (is_open && is_there && recent.in_range_for == 1, presses),
            (is_open && last == Effect::Acted, presses),
            (is_on_the_way && walks, !moment.gains),
            (last != Effect::Rested, last == Effect::Bumped),
            (last != Effect::Rested, last == Effect::Missed),
            (is_open && last == Effect::Moved && recent.effect(1) == Effect::Moved, presses),
        ];
        for ([times, chances], (is_opportunity, happens)) in self.0.iter_mut().zip(opportunities) {
            *times += f64::from(is_opportunity && happens);
            *chances += f64::from(is_opportunity);
        }
    }
}

fn log_odds([times, chances]: [f64; 2]) -> f64 {
    libm::log((times + 0.5) / (chances - times + 0.5))
}

/// Each trace's movement style, measured from its crowd's.
pub fn styles(traces: &[TraceInfo], counts: &[Counts]) -> Vec<MovementStyle> {
    let crowds = crowds(traces);
    let mut styles = vec![MovementStyle::default(); traces.len()];
    for index in 0..MovementStyle::COUNT {
        let mut by_crowd: BTreeMap<_, [f64; 2]> = BTreeMap::new();
        for (crowd, Counts(counts)) in crowds.iter().zip(counts) {
            let [times, chances] = by_crowd.entry(crowd).or_default();
            (*times, *chances) = (*times + counts[index][0], *chances + counts[index][1]);
        }
        let evidence = traces.iter().zip(counts).zip(&crowds).map(|((trace, counts), crowd)| {
            let (crowd, [times, chances]) = (by_crowd[crowd], counts.0[index]);
            let variance = (times + 0.5) * (chances - times + 0.5);
            let weight = if chances > 0.0 { variance / (chances + 1.0) } else { 0.0 };
            (trace, Evidence { shift: log_odds(counts.0[index]) - log_odds(crowd), weight })
        });
        for (style, shift) in styles.iter_mut().zip(crowd_and_players(evidence)) {
            style.0[index] = rounded(shift);
        }
    }
    styles
}
