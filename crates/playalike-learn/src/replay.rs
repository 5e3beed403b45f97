//! One straight replay of each trace, without rewinds, with all traces' modifiers in place. It
//! confirms each explanation, and sees the occasions on which a modifier did not intervene, without
//! which no rate can be learned.

use std::collections::BTreeSet;

use playalike_scene::Seconds;
use playalike_scene::recording::Ending;
use playalike_tree::choice::{Habits, Situation};
use playalike_tree::modifiers::{Answer, Form, Mind, Modifier, Occasion, SiteId};
use playalike_tree::{Blackboard, Intent, Movement, NodeId, Preset, Status, Ticked, Tree};
use rayon::prelude::*;

use crate::ghost::{Ghost, GhostMind};
use crate::rivals::allow_for_rivals;
use crate::script::{Case, Script};
use crate::{Adaptation, Options, Progress, Reason, Trace, Unexplained, adapt};

/// One occasion of one modifier, and what the player's play says the answer was.
#[derive(Clone, Debug)]
pub struct Sample {
    pub site: SiteId,
    /// The index of the step in its trace.
    pub step: usize,
    /// The time since the step began.
    pub time: Seconds,
    pub situation: Situation,
    pub answer: Answer,
    /// What intervened. A joint choice stands for two modifiers, and either or both may have.
    pub fired: [Option<NodeId>; 2],
    /// For a rate: how long the child ran under this answer.
    pub exposure: Seconds,
    /// For a choice: whether it shows no preference of the player's, and is left out of the fit.
    pub is_moot: bool,
}

impl Sample {
    pub fn intervened(&self) -> bool {
        self.answer != Answer::AsWritten
    }

    /// The length of a Delay, which is zero if it did not intervene.
    pub fn pause(&self) -> Seconds {
        if let Answer::After(pause) = self.answer { pause } else { Seconds(0.0) }
    }

    /// The index of the alternative that was taken.
    pub fn taken(&self) -> usize {
        let answer =
            if let Answer::After(_) = self.answer { Answer::Intervene } else { self.answer };
        self.situation
            .alternatives
            .iter()
            .position(|alternative| alternative.answer == answer)
            .unwrap_or(0)
    }
}

/// One intervention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Firing {
    pub node: NodeId,
    pub modifier: Modifier,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Explained {
    /// Whether the ghost acted after the player, within the grace.
    pub is_late: bool,
    pub firings: Vec<Firing>,
    pub lead_in: LeadIn,
}

/// The start of a step, for as long as the tree has no target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LeadIn {
    pub moments: usize,
    /// Whether the tree then steps aside, rather than stand still.
    pub makes_room: bool,
}

#[derive(Clone, Debug)]
pub struct TraceResult {
    pub steps: Vec<Result<Explained, Unexplained>>,
    /// From the explained steps alone.
    pub samples: Vec<Sample>,
}

/// The adapted tree, and what it made of each trace.
pub struct Replayed<'a> {
    /// Armed with the modifiers that any trace needed.
    pub tree: Tree,
    pub preset: Preset,
    pub traces: Vec<(&'a Trace<'a>, TraceResult)>,
}

impl<'a> Replayed<'a> {
    pub fn new(
        tree: &Tree,
        preset: Preset,
        adapted: &[(&'a Trace<'a>, &Adaptation)],
        progress: Progress<'_>,
    ) -> Self {
        let tree = merge(tree, preset, adapted.iter().map(|&(_, adaptation)| adaptation));
        let replay = |&(trace, adaptation): &(&'a Trace<'a>, &Adaptation)| {
            (trace, replay(&tree, trace, adaptation, Keeps::Cues, |_, _| ()))
        };
        let traces =
            adapted.par_iter().with_max_len(1).map(replay).inspect(|_| progress()).collect();
        Self { tree, preset, traces }
    }

    /// Each site's samples, with their traces.
    pub fn samples_by_site(&self) -> Vec<Vec<(&'a Trace<'a>, &Sample)>> {
        let mut by_site = vec![Vec::new(); self.tree.sites().len()];
        for (trace, result) in &self.traces {
            result
                .samples
                .iter()
                .for_each(|sample| by_site[sample.site.index()].push((*trace, sample)));
        }
        by_site
    }
}

/// What the allowed modifiers make of each trace, when no model is wanted.
pub fn coverage(
    tree: &Tree,
    traces: &[Trace<'_>],
    options: &Options,
    progress: Progress<'_>,
) -> Vec<TraceResult> {
    let adaptations = adapt(tree, traces, options, progress);
    let tree = merge(tree, options.preset, adaptations.iter());
    traces
        .par_iter()
        .zip(&adaptations)
        .map(|(trace, adaptation)| replay(&tree, trace, adaptation, Keeps::Verdicts, |_, _| ()))
        .collect()
}

pub(crate) fn merge<'a>(
    tree: &Tree,
    preset: Preset,
    adaptations: impl Iterator<Item = &'a Adaptation>,
) -> Tree {
    let cases = adaptations.flat_map(|adaptation| adaptation.0.iter().flatten().flatten());
    let mut needed: BTreeSet<_> = cases.map(|case| (case.node, case.modifier())).collect();
    let mut sites = Vec::new();
    while let Some((node, modifier)) = needed.pop_first() {
        let joint = tree
            .joint_site(node)
            .filter(|site| site.modifier == modifier && preset == Preset::Default);
        if let Some(partner) = joint.and_then(|site| site.partner()) {
            needed.remove(&(partner, modifier));
        }
        sites.extend(joint.or_else(|| tree.possible_site(node, modifier)));
    }
    tree.armed(sites)
}

/// How much a replay keeps. Each includes those before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keeps {
    Verdicts,
    Habits,
    Cues,
}

/// Calls `before_step` when the ghost and its habits know all that the player did before that step.
pub(crate) fn replay(
    tree: &Tree,
    trace: &Trace<'_>,
    adaptation: &Adaptation,
    keeps: Keeps,
    mut before_step: impl FnMut(&mut Ghost<'_>, &mut Habits<'_>),
) -> TraceResult {
    let mut ghost = Ghost::new(tree, trace);
    let mut habits = vec![0; Habits::bytes(tree)];
    let mut result = TraceResult { steps: Vec::new(), samples: Vec::new() };
    let mut situation = Situation::default();
    for (index, (step, explanation)) in trace.steps.iter().zip(&adaptation.0).enumerate() {
        ghost.begin(step);
        before_step(&mut ghost, &mut Habits(&mut habits));
        let confirm = |cases: &Vec<Case>| {
            let script =
                Script { cases, target: step.action.target, interval: trace.interval, moment: 0 };
            let habits = Habits(&mut habits);
            let mut sampler = Sampler {
                tree,
                script,
                step: index,
                habits,
                situation: &mut situation,
                keeps,
                samples: Vec::new(),
                lead_in: LeadIn::default(),
            };
            let acted = ghost.run(NodeId::ROOT, None, &mut sampler);
            if !ghost.matches(acted) {
                return Err(Unexplained { reason: Reason::NotConfirmed, node: None });
            }
            let firings = sampler.samples.iter().flat_map(|sample| {
                sample
                    .fired
                    .into_iter()
                    .flatten()
                    .map(|node| Firing { node, modifier: tree.site(sample.site).modifier })
            });
            let explained = Explained {
                is_late: acted.is_some_and(|acted| acted.moment > step.due),
                firings: firings.collect(),
                lead_in: sampler.lead_in,
            };
            sampler.samples.iter_mut().for_each(|sample| allow_for_rivals(sample, &mut ghost));
            result.samples.append(&mut sampler.samples);
            Ok(explained)
        };
        let verdict = explanation.as_ref().map_err(|&unexplained| unexplained).and_then(confirm);
        if verdict.is_err() {
            // The action still counts, but not the answers of a run that did not lead to it.
            Habits(&mut habits).end_step(None);
        }
        Habits(&mut habits)
            .end_step(Some(step.order()).filter(|_| step.action.outcome != Some(Ending::Failed)));
        ghost.finish(verdict.is_ok());
        result.steps.push(verdict);
    }
    result
}

struct Sampler<'a> {
    tree: &'a Tree,
    script: Script<'a>,
    step: usize,
    habits: Habits<'a>,
    situation: &'a mut Situation,
    keeps: Keeps,
    samples: Vec<Sample>,
    lead_in: LeadIn,
}

impl Mind for Sampler<'_> {
    fn answer(&mut self, occasion: &Occasion<'_>) -> Answer {
        let answer = self.script.answer(occasion);
        if self.keeps != Keeps::Verdicts {
            self.situation.observe(occasion, &self.habits);
            self.habits.note_answer(occasion, self.situation, answer);
        }
        self.samples.push(Sample {
            site: occasion.site,
            step: self.step,
            time: self.time(),
            situation: if self.keeps == Keeps::Cues {
                self.situation.clone()
            } else {
                Situation::default()
            },
            answer,
            fired: fired(occasion, answer),
            is_moot: false,
            exposure: if self.tree.site(occasion.site).form == Form::Rate {
                self.script.interval
            } else {
                Seconds(0.0)
            },
        });
        answer
    }

    fn ticked(&mut self, node: NodeId, _: Status) {
        let Some(site) = self.tree.site_at(node, Modifier::RestartCaller) else { return };
        let (now, interval) = (self.time(), self.script.interval);
        if let Some(sample) = self.samples.iter_mut().rfind(|sample| sample.site == site)
            && (sample.time + sample.exposure).reached_by(now)
            && now.reached_by(sample.time + sample.exposure)
        {
            sample.exposure = sample.exposure + interval;
        }
    }
}

impl Sampler<'_> {
    fn time(&self) -> Seconds {
        self.script.duration(self.script.moment)
    }
}

impl GhostMind for Sampler<'_> {
    fn begin_moment(&mut self, moment: usize) {
        self.script.moment = moment;
        self.habits.begin_tick(moment == 0);
    }

    fn end_moment(&mut self, _: Blackboard<'_>, ticked: &Ticked) {
        let makes_room = ticked.intent.movement == Movement::Aside && ticked.aim.is_none();
        let stands = ticked.intent == Intent::default() && !ticked.is_held;
        if self.lead_in.moments == self.script.moment && (makes_room || stands) {
            self.lead_in = LeadIn { moments: self.script.moment + 1, makes_room };
        }
    }
}

/// The nodes whose modifiers this answer stands for, counted as the paper has them: a rejected
/// candidate takes the Filter's, and one that is then not the first takes the SetFromList's.
fn fired(occasion: &Occasion<'_>, answer: Answer) -> [Option<NodeId>; 2] {
    let site = occasion.tree.site(occasion.site);
    match (answer, site.partner()) {
        (Answer::AsWritten, _) => [None, None],
        (Answer::Choose(entity), Some(choice)) => {
            let is_rejected =
                occasion.candidates.iter().any(|one| one.entity == entity && !one.is_accepted);
            let is_first = occasion.candidates.first().is_some_and(|first| first.entity == entity);
            [is_rejected.then_some(site.node), (!is_first).then_some(choice)]
        }
        _ => [Some(site.node), None],
    }
}
