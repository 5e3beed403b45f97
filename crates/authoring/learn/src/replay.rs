//! One straight replay of each trace, without rewinds, with all traces' modifiers in place. It
//! confirms each explanation, and sees the decision points at which a modifier did not intervene,
//! without which no rate can be learned.

use std::ops::Range;
use std::sync::Arc;

use playalike_scene::recording::Ending;
use playalike_scene::{EntityId, Seconds, Symbol};
use playalike_tree::choice::{Habits, Situation};
use playalike_tree::modifiers::{Answer, DecisionPoint, Form, Modifier, ModifierDecider, SiteId};
use playalike_tree::{Blackboard, Movement, NodeId, Request, Status, Ticked, Tree};

use crate::ghost::{Ghost, GhostDecider};
use crate::reservoir::Reservoir;
use crate::rivals::allow_for_rivals;
use crate::script::{Case, Script};
use crate::{Adaptation, Reason, Sample, StepExcerpt, Trace, Unexplained};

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
    pub firings: Box<[Firing]>,
    /// The one that acted.
    pub leaf: NodeId,
}

/// The start of a step, for as long as the tree has no target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LeadIn {
    pub moments: u32,
    /// Whether the tree then steps aside, rather than stand still.
    pub makes_room: bool,
}

#[derive(Clone, Debug)]
pub struct TraceResult {
    pub steps: Vec<Result<Explained, Unexplained>>,
    pub leftovers: Vec<Leftover>,
    /// Of each step whose verb and target the tree explains.
    pub(crate) lead_ins: Vec<Option<LeadIn>>,
}

/// A trace's unexplained actions that share a reason, a verb and the node where regression stopped.
#[derive(Clone, Debug)]
pub struct Leftover {
    pub why: Unexplained,
    pub verb: Symbol,
    pub count: usize,
    pub first: StepExcerpt,
}

/// How much a replay keeps. Each includes those before it.
#[derive(Clone, Copy)]
pub(crate) enum Keeps<'a> {
    Verdicts,
    Habits,
    /// Those of the explained steps, as of the trace with this index.
    Samples(&'a Reservoir, usize),
}

/// Calls `before_step` when the ghost and its habits know all that the player did before that step.
pub(crate) fn replay(
    tree: &Tree,
    trace: &Trace<'_>,
    adaptation: &Adaptation,
    keeps: Keeps<'_>,
    mut before_step: impl FnMut(&mut Ghost<'_>, &mut Habits<'_>),
) -> TraceResult {
    let mut ghost = Ghost::new(tree, trace);
    let mut habits = vec![0; Habits::bytes(tree)];
    let mut result = TraceResult {
        steps: Vec::with_capacity(trace.steps.len()),
        leftovers: Vec::new(),
        lead_ins: Vec::with_capacity(trace.steps.len()),
    };
    let mut situation = Situation::default();
    for (index, (step, explanation)) in trace.steps.iter().zip(&adaptation.0).enumerate() {
        ghost.begin(step);
        before_step(&mut ghost, &mut Habits(&mut habits));
        let mut lead_in = None;
        let mut confirm = |cases: &[Case], keeps: Keeps<'_>, habits: &mut [u8]| {
            let script =
                Script { cases, target: step.action.target, interval: trace.interval, moment: 0 };
            let mut sampler = SamplingDecider {
                tree,
                script,
                habits: Habits(habits),
                situation: &mut situation,
                noticed: 0..0,
                keeps,
                points: Vec::new(),
                asked: Vec::new(),
                firings: Vec::new(),
                lead_in: LeadIn::default(),
            };
            let acted = ghost.run(NodeId::ROOT, None, &mut sampler);
            let Some(acted) = acted.filter(|_| ghost.matches(acted)) else {
                return Err(Unexplained { reason: Reason::NotConfirmed, node: None });
            };
            lead_in = Some(sampler.lead_in);
            if let Keeps::Samples(reservoir, trace) = keeps {
                reservoir.offer(samples(sampler.asked, (trace, index), &mut ghost));
            }
            let firings = sampler.firings[..].into();
            Ok((
                Explained { is_late: acted.moment > step.due, firings, leaf: acted.leaf },
                sampler.points,
            ))
        };
        let confirm = |cases: &[Case]| {
            // Of much play, most steps are only counted, which is far quicker than to observe them.
            if let Keeps::Samples(reservoir, trace) = keeps
                && reservoir.is_full_for(trace, index)
            {
                let before = habits.clone();
                let (explained, points) = confirm(cases, Keeps::Habits, &mut habits)?;
                if reservoir.count_if_unwanted(trace, index, &points) {
                    return Ok(explained);
                }
                habits = before;
            }
            Ok(confirm(cases, keeps, &mut habits)?.0)
        };
        let verdict = explanation.as_deref().map_err(|&unexplained| unexplained).and_then(confirm);
        if let Err(why) = verdict {
            result.leave_over(why, &mut ghost);
            // The action still counts, but not the answers of a run that did not lead to it.
            Habits(&mut habits).end_step(None);
        }
        Habits(&mut habits)
            .end_step(Some(step.order()).filter(|_| step.action.outcome != Some(Ending::Failed)));
        ghost.finish(verdict.is_ok());
        result.steps.push(verdict);
        result.lead_ins.push(lead_in);
    }
    result
}

impl TraceResult {
    pub(crate) fn leave_over(&mut self, why: Unexplained, ghost: &mut Ghost<'_>) {
        let verb = ghost.step.action.verb;
        match self.leftovers.iter_mut().find(|known| (known.why, known.verb) == (why, verb)) {
            Some(known) => known.count += 1,
            None => self.leftovers.push(Leftover { why, verb, count: 1, first: ghost.excerpt() }),
        }
    }
}

/// A sample, as far as it is known while the ghost runs.
struct Asked {
    site: SiteId,
    time: Seconds,
    situation: Situation,
    answer: Answer,
    written_choice: Option<EntityId>,
    exposure: Seconds,
}

fn samples(asked: Vec<Asked>, (trace, step): (usize, usize), ghost: &mut Ghost<'_>) -> Vec<Sample> {
    let excerpt = Arc::new(ghost.excerpt());
    let timing_error = ghost.trace.timing_error(ghost.step);
    let sample = |Asked { site, time, situation, answer, written_choice, exposure }| {
        let mut sample = Sample {
            site,
            trace,
            step,
            excerpt: excerpt.clone(),
            written_choice: written_choice.map(|entity| ghost.snapshot(entity)),
            time,
            situation,
            answer,
            exposure,
            is_moot: false,
            is_contested: false,
            timing_error,
        };
        allow_for_rivals(&mut sample, ghost);
        sample
    };
    let mut samples = Vec::from_iter(asked.into_iter().map(sample));
    let is_contested = samples.iter().any(|sample| sample.is_contested);
    samples.iter_mut().for_each(|sample| sample.is_contested = is_contested);
    samples
}

struct SamplingDecider<'a> {
    tree: &'a Tree,
    script: Script<'a>,
    habits: Habits<'a>,
    situation: &'a mut Situation,
    noticed: Range<usize>,
    keeps: Keeps<'a>,
    /// Each decision point's site, and whether it intervened, where the habits alone are kept.
    points: Vec<(SiteId, bool)>,
    asked: Vec<Asked>,
    firings: Vec<Firing>,
    lead_in: LeadIn,
}

impl ModifierDecider for SamplingDecider<'_> {
    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer {
        let (answer, site) = (self.script.answer(point), self.tree.site(point.site));
        let nodes = fired(point, answer).into_iter().flatten();
        self.firings.extend(nodes.map(|node| Firing { node, modifier: site.modifier }));
        if let Keeps::Habits = self.keeps {
            let gist = self.situation.observe_gist(point, &self.habits, &mut self.noticed);
            self.habits.note_answer(point, gist, answer);
            self.points.push((point.site, answer != Answer::AsWritten));
        } else if let Keeps::Samples(..) = self.keeps {
            self.situation.observe_again(point, &self.habits, &mut self.noticed);
            self.habits.note_answer(point, self.situation.gist, answer);
            self.asked.push(Asked {
                site: point.site,
                time: self.time(),
                situation: self.situation.clone(),
                answer,
                written_choice: point.written_choice().filter(|_| site.form.is_choice()),
                exposure: if site.form == Form::Rate { self.script.interval } else { Seconds(0.0) },
            });
        }
        answer
    }

    fn ticked(&mut self, node: NodeId, _: Status) {
        let Some(site) = self.tree.site_at(node, Modifier::RestartCaller) else { return };
        let (now, interval) = (self.time(), self.script.interval);
        if let Some(asked) = self.asked.iter_mut().rfind(|asked| asked.site == site)
            && (asked.time + asked.exposure).reached_by(now)
            && now.reached_by(asked.time + asked.exposure)
        {
            asked.exposure = asked.exposure + interval;
        }
    }
}

impl SamplingDecider<'_> {
    fn time(&self) -> Seconds {
        self.script.duration(self.script.moment)
    }
}

impl GhostDecider for SamplingDecider<'_> {
    fn begin_moment(&mut self, moment: usize) {
        (self.script.moment, self.noticed) = (moment, 0..0);
        self.habits.begin_tick(moment == 0);
    }

    fn end_moment(&mut self, _: Blackboard<'_>, ticked: &Ticked) {
        let makes_room = ticked.request.movement == Movement::Aside && ticked.aim.is_none();
        let stands = ticked.request == Request::default() && !ticked.is_held;
        if self.lead_in.moments as usize == self.script.moment && (makes_room || stands) {
            self.lead_in = LeadIn { moments: self.lead_in.moments + 1, makes_room };
        }
    }
}

/// The nodes whose modifiers this answer stands for, counted as the paper has them: a rejected
/// candidate takes the Filter's, and one that is then not the first takes the SetFromList's.
fn fired(point: &DecisionPoint<'_>, answer: Answer) -> [Option<NodeId>; 2] {
    let site = point.tree.site(point.site);
    match (answer, site.partner()) {
        (Answer::AsWritten, _) => [None, None],
        (Answer::Choose(entity), Some(choice)) => {
            let is_rejected =
                point.candidates.iter().any(|one| one.entity == entity && !one.is_accepted);
            let is_first = point.candidates.first().is_some_and(|first| first.entity == entity);
            [is_rejected.then_some(site.node), (!is_first).then_some(choice)]
        }
        _ => [Some(site.node), None],
    }
}
