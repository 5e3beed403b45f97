//! How far the agents are from the people, in three numbers that a search can lower. They take no
//! permutations, and so are quick, but say nothing of chance.

use serde::Serialize;

use crate::contest::Contest;
use crate::distance::ranked_distance;
use crate::outcomes::Outcome;
use crate::pool::{Member, split};
use crate::resampling::{mean, weighted_mean};

/// The ranked distance between two normal samples that lie one standard deviation apart.
const RANKS_A_DEVIATION: f64 = 0.26;

/// Each is a mean of squared differences, in standard deviations between people.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gaps {
    pub outcomes: f64,
    /// The statistics that are times or rates.
    pub timing: f64,
    /// All the others.
    pub style: f64,
}

pub(crate) fn measure(contest: Contest<'_>, outcomes: &[Outcome]) -> Gaps {
    let true_split = |map| {
        let members = Member::all_on(map, contest);
        let [people, agents] = Member::groups(&members);
        (split(&members, &people, &agents), members)
    };
    let maps = Vec::from_iter(contest.maps().map(true_split));
    let of_statistic = |statistic| {
        let weighed = maps.iter().zip(&contest.setting.map_weights);
        weighted_mean(weighed.filter_map(|((split, members), &weight)| {
            let distance = ranked_distance(members, statistic, split)? / RANKS_A_DEVIATION;
            Some((distance * distance, weight))
        }))
    };
    let [timing, style] = [true, false].map(|is_timing| {
        let labels = contest.setting.labels.iter().enumerate();
        let own = labels.filter(|(_, label)| label.unit.is_timing() == is_timing);
        mean(own.filter_map(|(statistic, _)| of_statistic(statistic))).unwrap_or(0.0)
    });
    let cells = outcomes.iter().flat_map(|it| it.maps.iter().map(|here| it.gap(here)));
    // Beyond one deviation it grows in a line, so that one hopeless map does not decide all.
    let squares =
        cells.map(f64::abs).map(|gap| if gap < 1.0 { gap * gap } else { 2.0 * gap - 1.0 });
    Gaps { outcomes: mean(squares).unwrap_or(0.0), timing, style }
}
