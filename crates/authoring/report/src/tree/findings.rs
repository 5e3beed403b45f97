//! Each modifier as a sentence about the players.

use std::cmp::Ordering;

use playalike_learn::statistics::grouped;
use playalike_learn::{Replayed, Sample, SiteSamples, TraceInfo, naming};
use playalike_tree::choice::{Alternative, Measure};
use playalike_tree::modifiers::{Answer, Form, Modifier, Site};
use playalike_tree::{Kind, NodeId};
use rayon::prelude::*;
use serde::Serialize;

use super::charts::Histogram;
use super::influences::{Observation, Quantity, influences, median};
use super::words;
use playalike_output::table::{counted, percent};

const EXAMPLES: usize = 4;

#[derive(Serialize)]
pub struct Finding {
    pub modifier: Modifier,
    /// The line of the node below the modifier, in the designer's file.
    pub line: usize,
    #[serde(skip)]
    pub place: String,
    /// What players do.
    pub habit: String,
    /// How often.
    pub rate: String,
    pub times: usize,
    pub chances: usize,
    /// What makes it likelier, and what follows it.
    pub details: Vec<String>,
    pub examples: Vec<String>,
    /// The rate in brief, for the drawing of the tree.
    #[serde(skip)]
    pub badge: String,
    #[serde(skip)]
    pub node: NodeId,
    #[serde(skip)]
    pub histogram: Option<Histogram>,
}

impl Finding {
    /// If only a sample of the decision points was kept, its counts become estimates for them all.
    fn scaled_to_all(mut self, SiteSamples { kept, all }: &SiteSamples) -> Self {
        if kept.len() < all.count {
            let factor = all.count as f64 / kept.len() as f64;
            self.rate += &format!(", in a random sample of one in {}", words::number(factor));
            [self.times, self.chances] =
                [self.times, self.chances].map(|count| (count as f64 * factor).round() as usize);
        }
        self
    }
}

/// One decision point, and whether the player did what the sentence says.
struct Chance<'a> {
    trace: &'a TraceInfo,
    sample: &'a Sample,
    was_taken: bool,
}

/// The commonest first.
pub fn find(replayed: &Replayed<'_>) -> Vec<Finding> {
    let sites: Vec<&Site> = replayed.tree.sites().map(|(_, site)| site).collect();
    let findings = sites.into_par_iter().zip(&replayed.by_site).flat_map_iter(|(site, samples)| {
        [Some(site.node), site.partner()].into_iter().flatten().filter_map(move |node| {
            let chances = samples.kept.iter().filter_map(|sample| {
                let trace = &replayed.traces.infos()[sample.trace];
                Some(Chance { trace, sample, was_taken: sample.shows_habit(site, node)? })
            });
            let found = finding(replayed, site, node, &Vec::from_iter(chances))?;
            Some(found.scaled_to_all(samples))
        })
    });
    let mut findings: Vec<Finding> = findings.collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.times));
    findings
}

fn finding(
    replayed: &Replayed<'_>,
    site: &Site,
    node: NodeId,
    chances: &[Chance<'_>],
) -> Option<Finding> {
    let tree = &replayed.tree;
    let taken: Vec<&Chance<'_>> = chances.iter().filter(|chance| chance.was_taken).collect();
    if taken.is_empty() {
        return None;
    }
    let is_pause = site.form == Form::Pause;
    let is_sequel = site.modifier == Modifier::IgnoreCondition && follow_a_rejected_target(chances);
    let share = percent(taken.len() as f64 / chances.len() as f64);
    let of_chances = format!("{share} of {}", counted(chances.len(), "decision point"));
    let pauses = || taken.iter().map(|chance| chance.sample.pause().0).collect::<Vec<f64>>();
    let (rate, badge) = match site.form {
        Form::Pause => {
            (format!("{of_chances}, for a median of {}", words::seconds(median(pauses()))), share)
        }
        Form::Rate => {
            let seconds: f64 = chances.iter().map(|chance| chance.sample.exposure.0).sum();
            let rate = format!("{:.3} a second", taken.len() as f64 / seconds);
            let times = counted(taken.len(), "time");
            (format!("{times} in the {seconds:.0} s when they could have, or {rate}"), rate)
        }
        _ if is_sequel => (of_chances, format!("{share}, after SetPreference")),
        _ => (of_chances, share),
    };
    let details = details(replayed, site, node, chances);
    let shown = EXAMPLES.min(taken.len());
    Some(Finding {
        modifier: site.modifier,
        line: tree.document.origin(tree.info(node).line).1,
        place: tree.place(node),
        habit: naming::habit(tree, site.modifier, node, is_sequel),
        badge,
        rate,
        times: taken.len(),
        chances: chances.len(),
        details,
        examples: (0..shown)
            .map(|index| example(taken[(2 * index + 1) * taken.len() / (2 * shown)]))
            .collect(),
        node,
        histogram: is_pause.then(|| Histogram::new(&pauses(), taken[0].trace.interval)),
    })
}

/// Whether nine in ten of the steps with a chance owe it to a deactivated Filter. A rate among
/// chances that only an earlier departure opens would mislead if it stood alone.
fn follow_a_rejected_target(chances: &[Chance<'_>]) -> bool {
    let steps = chances.chunk_by(|one, next| {
        (one.sample.trace, one.sample.step) == (next.sample.trace, next.sample.step)
    });
    let follows =
        |step: &&[Chance<'_>]| Measure::AfterFilter.among(step[0].sample.situation.context()) > 0.0;
    steps.clone().filter(follows).count() * 10 >= steps.count() * 9
}

fn details<'a>(
    replayed: &Replayed<'_>,
    site: &Site,
    node: NodeId,
    chances: &'a [Chance<'a>],
) -> Vec<String> {
    let may_use = |feature| replayed.may_use(feature);
    let taken = || chances.iter().filter(|chance| chance.was_taken);
    if site.form == Form::Pause {
        let pause = |chance: &Chance<'a>| Observation {
            features: [chance.sample.situation.context(), &[]],
            summary: chance.sample.pause().0,
        };
        let pauses = taken().map(pause).collect::<Vec<_>>();
        return influences(&pauses, Quantity::Pause, "the target", may_use);
    }
    // The features of the tree's own pick can be compared only if it always had one.
    let always_picks = chances.iter().all(|chance| written_choice(chance.sample).is_some());
    let all_rejected = [(Measure::Rejected.feature(), 1.0)];
    let observe = |&Chance { sample, was_taken, .. }: &Chance<'a>| {
        let of_choice = match written_choice(sample) {
            Some(choice) if always_picks => sample.situation.features_of(choice),
            None if site.form == Form::JointChoice => &all_rejected,
            _ => &[],
        };
        let features = [sample.situation.context(), of_choice];
        Observation { features, summary: f64::from(was_taken) }
    };
    let target =
        if site.modifier == Modifier::SetPreference { "the tree's pick" } else { "the target" };
    let observations = chances.iter().map(observe).collect::<Vec<_>>();
    let mut details = influences(&observations, Quantity::Rate, target, may_use);
    details.extend(match (site.modifier, replayed.tree.kind(node)) {
        (Modifier::Suppress | Modifier::RestartCaller, _) => sequel(taken()),
        (_, Kind::SetFromList { .. }) => Some(distances(taken())),
        _ => None,
    });
    details
}

fn written_choice(sample: &Sample) -> Option<&Alternative> {
    let mut alternatives = sample.situation.alternatives.iter();
    alternatives
        .find(|alternative| alternative.answer == Answer::AsWritten && alternative.entity.is_some())
}

/// What the players' next action most often was.
fn sequel<'a>(taken: impl Iterator<Item = &'a Chance<'a>> + Clone) -> Option<String> {
    let action_names = grouped(
        taken.clone().map(|chance| (words::action_name(&chance.sample.excerpt.action), ())),
    );
    let (action_name, times) = action_names.into_iter().max_by_key(|(_, times)| times.len())?;
    let share = percent(times.len() as f64 / taken.count() as f64);
    Some(format!("Their next action is then “{action_name}”, {share} of the time."))
}

/// How far the players' targets were beside the tree's. Many a departure only breaks a tie.
fn distances<'a>(taken: impl Iterator<Item = &'a Chance<'a>> + Clone) -> String {
    let compare = |&Chance { sample, .. }: &Chance<'_>| {
        let path = |alternative| Measure::Path.among(sample.situation.features_of(alternative));
        written_choice(sample).map(|written| {
            path(&sample.situation.alternatives[sample.taken()]).total_cmp(&path(written))
        })
    };
    let [nearer, as_near, farther] =
        [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| {
            let times = taken.clone().filter(|chance| compare(chance) == Some(order)).count();
            percent(times as f64 / taken.clone().count() as f64)
        });
    format!(
        "Their target is then farther {farther} of the time, just as near {as_near}, and nearer {nearer}."
    )
}

fn example(&Chance { trace, sample, .. }: &Chance<'_>) -> String {
    let picked = sample.written_choice.map(|it| format!(" The tree picked {}.", words::entity(it)));
    words::example(&trace.origin, &sample.excerpt, sample.time) + &picked.unwrap_or_default()
}
