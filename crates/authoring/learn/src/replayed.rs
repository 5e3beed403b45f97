//! All the traces, replayed with all their modifiers in place.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use playalike_scene::Problem;
use playalike_tree::modifiers::Modifier;
use playalike_tree::parameters::ParameterPolicy;
use playalike_tree::{Preset, Tree};
use rayon::prelude::*;

use crate::adapt::Adapter;
use crate::fit::Timing;
use crate::parameters::{self, Finding, Gatherer};
use crate::replay::{Keeps, replay};
use crate::reservoir::{MOST_SAMPLE_BYTES, Reservoir};
use crate::second_thoughts::SecondThoughts;
use crate::{Adaptation, Options, Progress, SiteSamples, Trace, TraceResult, Traces};

/// The adapted tree, and what it made of each trace.
pub struct Replayed<'a> {
    /// Armed with the modifiers that any trace needed.
    pub tree: Tree,
    pub preset: Preset,
    pub traces: &'a Traces<'a>,
    pub results: Vec<TraceResult>,
    pub by_site: Vec<SiteSamples>,
    /// What became of the actions' points and args.
    pub parameters: Vec<Finding>,
    pub(crate) timings: Vec<Timing>,
    /// By site, or none.
    pub(crate) second_thoughts: Vec<SiteSamples>,
}

impl<'a> Replayed<'a> {
    /// There is an adaptation for each trace.
    pub fn new(
        tree: &Tree,
        preset: Preset,
        traces: &'a Traces<'a>,
        adaptations: &[&Adaptation],
        progress: Progress<'_>,
    ) -> Result<Self, Problem> {
        Self::within(MOST_SAMPLE_BYTES, tree, preset, traces, adaptations, progress)
    }

    /// With another limit on the memory of the samples.
    pub fn within(
        sample_bytes: usize,
        tree: &Tree,
        preset: Preset,
        traces: &'a Traces<'a>,
        adaptations: &[&Adaptation],
        progress: Progress<'_>,
    ) -> Result<Self, Problem> {
        Self::of(sample_bytes, (tree, preset), traces, adaptations, None, progress)
    }

    /// All that a model needs, which takes in second thoughts. It also checks the `baseline`'s parameters.
    pub(crate) fn beside_baseline(
        (tree, preset): (&Tree, Preset),
        traces: &'a Traces<'a>,
        adaptations: &[&Adaptation],
        baseline: &mut [TraceResult],
        progress: Progress<'_>,
    ) -> Result<Self, Problem> {
        Self::of(MOST_SAMPLE_BYTES, (tree, preset), traces, adaptations, Some(baseline), progress)
    }

    fn of(
        sample_bytes: usize,
        (tree, preset): (&Tree, Preset),
        traces: &'a Traces<'a>,
        adaptations: &[&Adaptation],
        baseline: Option<&mut [TraceResult]>,
        progress: Progress<'_>,
    ) -> Result<Self, Problem> {
        let tree = merge(tree, preset, adaptations.iter().copied());
        let (reservoir, gatherer) =
            (Reservoir::new(&tree, sample_bytes), Gatherer::new(&tree, traces));
        let second = baseline.as_ref().and_then(|_| SecondThoughts::new(&tree, preset, traces));
        let replayed = traces.map(|index, trace| {
            let (keeps, mut timing) = (Keeps::Samples(&reservoir, index), Timing::default());
            let mut news = second.as_ref().map(|it| it.news_in(index, trace));
            let result = replay(&tree, trace, adaptations[index], keeps, |ghost, habits| {
                timing.add(ghost);
                news.iter_mut().for_each(|news| news.before_step(habits));
            });
            second.iter().zip(news).for_each(|(it, news)| it.sample(index, trace, news));
            progress();
            ((timing, gatherer.examples(index, trace, &result)), result)
        })?;
        let ((timings, examples), mut results): ((_, Vec<_>), Vec<_>) =
            replayed.into_iter().unzip();
        let parameters = parameters::learn(&tree, preset, traces, examples.into_iter().flatten());
        let (by_site, second_thoughts) =
            (reservoir.finish(), second.map(SecondThoughts::finish).unwrap_or_default());
        let replayed = Self {
            by_site,
            tree,
            preset,
            traces,
            results: Vec::new(),
            parameters,
            timings,
            second_thoughts,
        };
        replayed
            .check_parameters(Vec::from_iter([&mut results[..]].into_iter().chain(baseline)))?;
        Ok(Self { results, ..replayed })
    }

    pub(crate) fn parameter_policies(&self) -> Vec<ParameterPolicy> {
        self.parameters.iter().filter_map(Finding::policy).cloned().collect()
    }

    /// Counts as unexplained the actions whose point or args the model cannot give. Each set has a result for each trace.
    fn check_parameters(&self, mut sets: Vec<&mut [TraceResult]>) -> Result<(), Problem> {
        let (policies, players) = (self.parameter_policies(), self.traces.players());
        if policies.is_empty() {
            return Ok(());
        }
        let checked = self.traces.map(|index, trace| {
            let mut results = Vec::from_iter(sets.iter().map(|set| set[index].clone()));
            results
                .iter_mut()
                .for_each(|it| it.check_parameters(&self.tree, &policies, &players, trace));
            results
        })?;
        for (index, results) in checked.into_iter().enumerate() {
            sets.iter_mut().zip(results).for_each(|(set, result)| set[index] = result);
        }
        Ok(())
    }

    /// In parallel. `work` is given each site's index, by which its results are ordered.
    pub(crate) fn map_sites<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let bytes = |site: &SiteSamples| -> usize {
            site.kept.iter().map(|sample| sample.situation.bytes()).sum()
        };
        // The largest first, so that no thread is left with it at the end.
        let mut sites = Vec::from_iter(0..self.by_site.len());
        sites.sort_by_cached_key(|&site| Reverse(bytes(&self.by_site[site])));
        let mut done: Vec<_> =
            sites.into_iter().par_bridge().map(|site| (site, work(site))).collect();
        done.sort_unstable_by_key(|&(site, _)| site);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

/// What the allowed modifiers make of each trace, when no model is wanted.
pub fn coverage(
    tree: &Tree,
    traces: &Traces<'_>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<TraceResult>, Problem> {
    let adapter = Adapter::allowing(tree, options);
    traces.map(|_, trace| {
        let result = confirmed(tree, options.preset, &adapter, trace);
        progress();
        result
    })
}

/// Each trace's adaptation and, from the same pass, the paper's baseline: its coverage by Delay alone.
pub fn adapt_beside_baseline(
    tree: &Tree,
    traces: &Traces<'_>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<(Vec<Adaptation>, Vec<TraceResult>), Problem> {
    let adapter = Adapter::allowing(tree, options);
    let baseline = Adapter::new(tree, options.preset, |site| site.modifier == Modifier::Delay);
    let both = traces.map(|_, trace| {
        let both = (adapter.adapt(trace), confirmed(tree, options.preset, &baseline, trace));
        progress();
        both
    })?;
    Ok(both.into_iter().unzip())
}

fn confirmed(tree: &Tree, preset: Preset, adapter: &Adapter, trace: &Trace<'_>) -> TraceResult {
    let adaptation = adapter.adapt(trace);
    let adapted = merge(tree, preset, [&adaptation].into_iter());
    replay(&adapted, trace, &adaptation, Keeps::Verdicts, |_, _| ())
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
