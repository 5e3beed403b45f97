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
use crate::parameters::{self, Finding};
use crate::replay::{Keeps, replay};
use crate::reservoir::{MOST_SAMPLE_BYTES, Reservoir};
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
        let tree = merge(tree, preset, adaptations.iter().copied());
        let reservoir = Reservoir::new(&tree, sample_bytes);
        let replayed = traces.map(|index, trace| {
            let (keeps, mut timing) = (Keeps::Samples(&reservoir, index), Timing::default());
            let result =
                replay(&tree, trace, adaptations[index], keeps, |ghost, _| timing.add(ghost));
            progress();
            (result, timing)
        })?;
        let (mut results, timings): (Vec<_>, _) = replayed.into_iter().unzip();
        let parameters = parameters::learn(&tree, preset, traces, &results)?;
        let by_site = reservoir.finish();
        let replayed =
            Self { by_site, tree, preset, traces, results: Vec::new(), parameters, timings };
        replayed.check_parameters(&mut results)?;
        Ok(Self { results, ..replayed })
    }

    pub(crate) fn parameter_policies(&self) -> Vec<ParameterPolicy> {
        self.parameters.iter().filter_map(Finding::policy).cloned().collect()
    }

    /// Counts as unexplained, in a result for each trace, the actions whose point or args the model cannot give.
    pub fn check_parameters(&self, results: &mut [TraceResult]) -> Result<(), Problem> {
        let (policies, players) = (self.parameter_policies(), self.traces.players());
        if policies.is_empty() {
            return Ok(());
        }
        let checked = self.traces.map(|index, trace| {
            let mut result = results[index].clone();
            result.check_parameters(&self.tree, &policies, &players, trace);
            result
        })?;
        results.iter_mut().zip(checked).for_each(|(result, checked)| *result = checked);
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
