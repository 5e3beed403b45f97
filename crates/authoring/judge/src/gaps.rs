//! How far the agents are from the people, in numbers that a search can lower. They take no
//! permutations, and so are quick, but say nothing of chance.

use serde::Serialize;

use crate::contest::Contest;
use crate::distance::{rank_lead, ranked_distance};
use crate::measures::Unit;
use crate::outcomes::{MapOutcome, Outcome};
use crate::pool::{Member, Split, split};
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

/// How far the agents lie above the people in one figure, in standard deviations between people.
/// Unlike a square, it can be averaged over many small trials.
#[derive(Clone, Debug)]
pub struct Lead {
    /// The same in every comparison.
    pub name: String,
    pub kind: LeadKind,
    pub size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeadKind {
    /// An outcome that is yes or no, such as `won`.
    Share,
    Outcome,
    Timing,
    Style,
}

/// Of each outcome on each map, and of each statistic over all maps.
pub(crate) fn leads(contest: Contest<'_>, outcomes: &[Outcome]) -> Vec<Lead> {
    let maps = true_splits(contest);
    let of_outcomes = outcomes.iter().flat_map(|outcome| {
        let kind = if outcome.unit == Unit::Share { LeadKind::Share } else { LeadKind::Outcome };
        let name = |here: &MapOutcome| format!("{} on {}", outcome.name, here.map);
        outcome.maps.iter().map(move |here| Lead {
            name: name(here),
            kind,
            size: outcome.gap(here),
        })
    });
    let of_statistics =
        contest.setting.labels.iter().enumerate().filter_map(|(statistic, label)| {
            let weighed = maps.iter().zip(&contest.setting.map_weights);
            let lead = weighted_mean(weighed.filter_map(|((split, members), &weight)| {
                Some((rank_lead(members, statistic, split)?, weight))
            }))?;
            let kind = if label.unit.is_timing() { LeadKind::Timing } else { LeadKind::Style };
            Some(Lead { name: label.name.clone(), kind, size: lead / RANKS_A_DEVIATION })
        });
    of_outcomes.chain(of_statistics).collect()
}

/// For each map: the people against the agents, and all of them.
fn true_splits(contest: Contest<'_>) -> Vec<(Split, Vec<Member<'_>>)> {
    let true_split = |map| {
        let members = Member::all_on(map, contest);
        let [people, agents] = Member::groups(&members);
        (split(&members, &people, &agents), members)
    };
    contest.maps().map(true_split).collect()
}

pub(crate) fn measure(contest: Contest<'_>, outcomes: &[Outcome]) -> Gaps {
    let maps = true_splits(contest);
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
