//! Each modifier as a sentence about the players.

use playalike_learn::statistics::grouped;
use playalike_learn::{Replayed, Sample, Trace};
use playalike_tree::choice::{Alternative, Group};
use playalike_tree::modifiers::{Answer, Form, Modifier, Site};
use playalike_tree::{NodeId, Status, Tree};
use rayon::prelude::*;
use serde::Serialize;

use super::charts::Histogram;
use super::influences::{Observation, Outcome, influences, median};
use super::words;
use crate::table::{counted, percent};

const EXAMPLES: usize = 4;

#[derive(Serialize)]
pub struct Finding {
    pub modifier: Modifier,
    /// The line of the node below the modifier, in the designer's file.
    pub line: usize,
    /// What players do.
    pub habit: String,
    /// How often.
    pub rate: String,
    pub times: usize,
    pub chances: usize,
    /// What makes it likelier, and what follows it.
    pub details: Vec<String>,
    pub examples: Vec<String>,
    #[serde(skip)]
    pub node: NodeId,
    #[serde(skip)]
    pub histogram: Option<Histogram>,
}

impl Finding {
    pub fn share(&self) -> String {
        percent(self.times as f64 / self.chances as f64)
    }
}

/// One occasion, and whether the player did what the sentence says.
struct Chance<'a> {
    trace: &'a Trace<'a>,
    sample: &'a Sample,
    was_taken: bool,
}

/// The commonest first.
pub fn find(replayed: &Replayed<'_>) -> Vec<Finding> {
    let sites: Vec<&Site> = replayed.tree.sites().map(|(_, site)| site).collect();
    let findings =
        sites.into_par_iter().zip(replayed.samples_by_site()).flat_map_iter(|(site, samples)| {
            [Some(site.node), site.partner()].into_iter().flatten().filter_map(move |node| {
                let chance = |&(trace, sample)| {
                    Some(Chance { trace, sample, was_taken: was_taken(site, node, sample)? })
                };
                finding(
                    replayed,
                    site,
                    node,
                    &samples.iter().filter_map(chance).collect::<Vec<_>>(),
                )
            })
        });
    let mut findings: Vec<Finding> = findings.collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.times));
    findings
}

/// None if the sample was no chance for the modifier above `node`. A joint choice makes two
/// sentences: one of taking what the Filter rejects, one of the choice among what it accepts.
fn was_taken(site: &Site, node: NodeId, sample: &Sample) -> Option<bool> {
    let alternatives = &sample.situation.alternatives;
    let is_rejected = |alternative: &Alternative| matches!(alternative.group, Group::Rejected(_));
    let took_rejected = is_rejected(&alternatives[sample.taken()]);
    let accepted =
        alternatives.iter().filter(|alternative| matches!(alternative.group, Group::Accepted(_)));
    match site.form {
        Form::JointChoice if node == site.node => {
            alternatives.iter().any(is_rejected).then_some(took_rejected)
        }
        Form::JointChoice => {
            (accepted.count() > 1 && !took_rejected).then_some(sample.intervened())
        }
        _ => Some(sample.intervened()),
    }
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
    let share = format!(
        "{} of {}",
        percent(taken.len() as f64 / chances.len() as f64),
        counted(chances.len(), "chance")
    );
    let pauses = || taken.iter().map(|chance| chance.sample.pause().0).collect::<Vec<f64>>();
    let rate = match site.form {
        Form::Pause => format!("{share}, for a median of {} s", words::number(median(pauses()))),
        Form::Rate => {
            let seconds: f64 = chances.iter().map(|chance| chance.sample.exposure.0).sum();
            format!(
                "{} in {seconds:.0} s of it, or {:.3} a second",
                counted(taken.len(), "time"),
                taken.len() as f64 / seconds
            )
        }
        _ => share,
    };
    let observations: Vec<Observation<'_>> = if is_pause {
        taken.iter().map(|chance| observation(chance.sample, chance.sample.pause().0)).collect()
    } else {
        chances
            .iter()
            .map(|chance| observation(chance.sample, f64::from(chance.was_taken)))
            .collect()
    };
    let target =
        if site.modifier == Modifier::SetPreference { "the tree's pick" } else { "the target" };
    let outcome = if is_pause { Outcome::Pause } else { Outcome::Rate };
    let mut details = influences(&observations, outcome, target, |cue| replayed.may_use(cue));
    details.extend(sequel(&taken).filter(|_| {
        !is_pause && tree.info(job_node(tree, node, site)).annotations.verbs.len() != 1
    }));
    let shown = EXAMPLES.min(taken.len());
    Some(Finding {
        modifier: site.modifier,
        line: tree.info(node).line,
        habit: habit(tree, site.modifier, node),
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

/// The branch within which the player's next action must lie.
fn job_node(tree: &Tree, node: NodeId, site: &Site) -> NodeId {
    let leaves_branch = matches!(site.modifier, Modifier::Suppress | Modifier::RestartCaller);
    tree.lineage(node)
        .find(|&node| !leaves_branch && !tree.info(node).annotations.verbs.is_empty())
        .unwrap_or(NodeId::ROOT)
}

fn habit(tree: &Tree, modifier: Modifier, node: NodeId) -> String {
    let (label, job) = (words::label(tree, node), words::job(tree, node));
    match modifier {
        Modifier::Delay => format!("Players pause before “{}”", words::action(tree, node)),
        Modifier::Suppress => format!("Players pass over “{label}” when the tree would do it"),
        Modifier::RestartCaller => {
            format!("Players break off “{label}” for something that comes first in the tree")
        }
        Modifier::IgnoreCondition if tree.passing_status(node) == Some(Status::Success) => {
            format!("Players go ahead with “{job}” although “{label}” is not true")
        }
        Modifier::IgnoreCondition => {
            format!("Players go on to “{job}” although “{label}” should have stopped them")
        }
        Modifier::SetPreference
            if matches!(tree.kind(node), playalike_tree::Kind::Filter { .. }) =>
        {
            format!(
                "For “{job}”, players set off for a target although “{label}” is not true of it then"
            )
        }
        Modifier::SetPreference => {
            format!("For “{job}”, players pick a target other than “{label}”")
        }
    }
}

fn written_choice(sample: &Sample) -> Option<&Alternative> {
    sample
        .situation
        .alternatives
        .iter()
        .find(|alternative| alternative.answer == Answer::AsWritten && alternative.entity.is_some())
}

fn observation(sample: &Sample, outcome: f64) -> Observation<'_> {
    let of_choice =
        written_choice(sample).map_or(&[][..], |choice| sample.situation.cues_of(choice));
    Observation { cues: [sample.situation.context(), of_choice], outcome }
}

/// What the players' next action most often was.
fn sequel(taken: &[&Chance<'_>]) -> Option<String> {
    let deeds = grouped(
        taken.iter().map(|chance| (words::deed(&chance.trace.steps[chance.sample.step]), ())),
    );
    let (deed, times) = deeds.into_iter().max_by_key(|(_, times)| times.len())?;
    Some(format!(
        "Their next action is then {deed}, {} of the time.",
        percent(times.len() as f64 / taken.len() as f64)
    ))
}

fn example(&Chance { trace, sample, .. }: &Chance<'_>) -> String {
    let step = &trace.steps[sample.step];
    let picked = written_choice(sample).and_then(|choice| choice.entity);
    let picked =
        picked.map(|entity| format!(" The tree picked {}.", words::entity(trace, step, entity)));
    words::example(trace, step, step.start + sample.time) + &picked.unwrap_or_default()
}
